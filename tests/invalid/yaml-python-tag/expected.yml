at: cases.yml:2
says: [Unknown YAML tag]
