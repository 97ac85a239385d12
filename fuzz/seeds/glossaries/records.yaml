title: Tools
language: en
terms:
  - &axe
    id: t1
    term: axe
    synonyms: [ax, hatchet]
    fr: {term: hache, definition: outil}
    senses:
      - {definition: a tool, pos: noun, examples: [swing it]}
      - text: to cut
  - <<: *axe
    id: t2
    term: saw
    definition: it cuts
