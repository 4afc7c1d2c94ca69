# A renamed case keeps its protection.
exit: 1
blocking:
  - regression bicycles
noted:
  - case-renamed bicycles
