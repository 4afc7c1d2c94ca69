# A waived loosening takes effect.
exit: 0
