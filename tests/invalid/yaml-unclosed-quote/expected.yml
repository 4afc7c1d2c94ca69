at: cases.yml:2
says: [Invalid YAML, quote]
