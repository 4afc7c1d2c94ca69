"""GitHub's side of the Action: the event, the API, the comment and workflow commands."""
