# A default that every case passes is green.
exit: 0
