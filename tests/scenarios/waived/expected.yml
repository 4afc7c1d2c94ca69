# A waived finding stays, with its reason.
exit: 0
noted:
  - regression crossing
says:
  - "The winter route is slower."
statuses: {"crossing": "waived"}
