at: cases.yml:4
says: [second YAML document]
