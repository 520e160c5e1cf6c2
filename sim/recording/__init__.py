"""Recording a run, for the HTML report and the replay GLB."""
