# A reworded question has no excuse.
exit: 1
blocking:
  - new-failure bikes
noted:
  - question-edited bikes
