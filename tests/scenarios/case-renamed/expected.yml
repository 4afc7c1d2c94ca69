# A renamed case keeps its excuse.
exit: 0
noted:
  - case-renamed bicycles
statuses: {"bicycles": "known"}
