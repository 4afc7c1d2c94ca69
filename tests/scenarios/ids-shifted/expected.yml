# Cases are known by their questions when their ids change places.
exit: 0
noted:
  - case-renamed dogs
  - case-renamed bikes
