# A waived default takes effect in every case.
exit: 0
