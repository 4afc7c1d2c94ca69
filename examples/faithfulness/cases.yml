- id: renew
  question: Can I renew a loan?
- id: chainsaw
  question: What do I need to borrow a chainsaw?
- id: after-hours
  question: Can I return a drill after closing time?
