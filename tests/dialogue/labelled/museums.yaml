name: museums
columns:
  museum:
    values: [Clock Museum, Glass House, Mill Gallery, Print Works, Rail Shed, Salt Cellar, Toy Attic, Wool Hall, Map Room]
  day:
    values: [friday, saturday, sunday]
    cell: "open from {opens} to {closes}, tickets {ticket}"
    parts:
      opens: {label: opening time, values: [8am, 9am, 10am, 11am]}
      closes: {label: closing time, values: [4pm, 5pm, 6pm, 8pm]}
      ticket: {label: ticket price, values: [£4, £6.50, £9, £12]}
