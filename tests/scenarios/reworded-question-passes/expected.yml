# A reworded question that passes is only listed.
exit: 0
noted:
  - question-edited dogs
