# Protection may be added freely.
exit: 0
