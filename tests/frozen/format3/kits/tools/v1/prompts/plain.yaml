user: "{{ input }}"
tools:
  - {type: function, function: {name: weather, parameters: {type: object}}}
