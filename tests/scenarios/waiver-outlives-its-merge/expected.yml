# A waived break is still waived when it comes back under another code.
exit: 0
noted:
  - critical bikes
