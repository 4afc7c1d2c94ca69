a1: At nine.
a2: In Mill Lane.
