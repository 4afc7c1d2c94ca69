id: a1
must: nine
