# Each side is grounded in its own documents.
exit: 0
noted:
  - documents-edited
statuses: {"times": "passed"}
