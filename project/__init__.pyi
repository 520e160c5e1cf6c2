from ..base.errors import SkatemodError as SkatemodError
