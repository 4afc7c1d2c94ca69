# The same cases in another syntax are no rule change.
exit: 0
head_deletes: [cases.yml]
