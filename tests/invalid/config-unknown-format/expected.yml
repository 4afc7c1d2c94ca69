at: evalgate.yml:3
says: [Did you mean “promptfoo”]
