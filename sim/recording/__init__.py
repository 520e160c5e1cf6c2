"""What a tick shows, and its recording for the HTML report and the replay GLB."""
