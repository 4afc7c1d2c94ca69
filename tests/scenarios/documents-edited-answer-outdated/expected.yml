# Editing a document does not turn a break into a known failure.
exit: 1
blocking:
  - regression times
noted:
  - documents-edited
