/** A tetrahedron called "tip", with legs of 1, 2 and 3 units along x, y and z. It is red, and its first face blue. */
export function tetrahedron(prefix = '.MILLI.') {
  const records = [];
  const add = (text) => `#${records.push(text)}`;
  const triple = (kind, values) => add(`${kind}('',(${values.map((value) => value.toFixed(6))}))`);
  const corners = [
    [0, 0, 0],
    [1, 0, 0],
    [0, 2, 0],
    [0, 0, 3],
  ];
  const points = corners.map((corner) => triple('CARTESIAN_POINT', corner));
  const vertices = points.map((point) => add(`VERTEX_POINT('',${point})`));
  const along = (from, to) => corners[to].map((value, k) => value - corners[from][k]);

  const edges = new Map();
  const edge = (from, to) => {
    const [low, high] = [from, to].sort();
    if (!edges.has(`${low}${high}`)) {
      const line = add(`LINE('',${points[low]},${add(`VECTOR('',${triple('DIRECTION', along(low, high))},1.)`)})`);
      edges.set(`${low}${high}`, add(`EDGE_CURVE('',${vertices[low]},${vertices[high]},${line},.T.)`));
    }
    return add(`ORIENTED_EDGE('',*,*,${edges.get(`${low}${high}`)},${from < to ? '.T.' : '.F.'})`);
  };
  const faces = [
    [0, 2, 1],
    [0, 1, 3],
    [0, 3, 2],
    [1, 2, 3],
  ].map(([a, b, c]) => {
    const [u, v] = [along(a, b), along(a, c)];
    const normal = [0, 1, 2].map((k) => u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3]);
    const plane = add(
      `PLANE('',${add(`AXIS2_PLACEMENT_3D('',${points[a]},${triple('DIRECTION', normal)},${triple('DIRECTION', u)})`)})`,
    );
    const loop = add(`EDGE_LOOP('',(${[edge(a, b), edge(b, c), edge(c, a)]}))`);
    return add(`ADVANCED_FACE('',(${add(`FACE_OUTER_BOUND('',${loop},.T.)`)}),${plane},.T.)`);
  });
  const solid = add(`MANIFOLD_SOLID_BREP('',${add(`CLOSED_SHELL('',(${faces}))`)})`);

  const units = [
    `LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(${prefix},.METRE.)`,
    'NAMED_UNIT(*) PLANE_ANGLE_UNIT() SI_UNIT($,.RADIAN.)',
  ].map((unit) => add(`(${unit})`));
  const context = add(
    `(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((${units})) REPRESENTATION_CONTEXT('',''))`,
  );
  const application = add("APPLICATION_CONTEXT('automotive design')");
  const product = add(`PRODUCT('tip','tip','',(${add(`PRODUCT_CONTEXT('',${application},'mechanical')`)}))`);
  const formation = add(`PRODUCT_DEFINITION_FORMATION('','',${product})`);
  const definition = add(
    `PRODUCT_DEFINITION('design','',${formation},${add(`PRODUCT_DEFINITION_CONTEXT('part definition',${application},'design')`)})`,
  );
  const shape = add(`ADVANCED_BREP_SHAPE_REPRESENTATION('',(${solid}),${context})`);
  add(`SHAPE_DEFINITION_REPRESENTATION(${add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${shape})`);

  const wrappers = [
    "FILL_AREA_STYLE_COLOUR('',@)",
    "FILL_AREA_STYLE('',(@))",
    'SURFACE_STYLE_FILL_AREA(@)',
    "SURFACE_SIDE_STYLE('',(@))",
    'SURFACE_STYLE_USAGE(.BOTH.,@)',
    'PRESENTATION_STYLE_ASSIGNMENT((@))',
  ];
  const paint = (item, rgb) =>
    add(
      `STYLED_ITEM('',(${wrappers.reduce((inner, outer) => add(outer.replace('@', inner)), add(`COLOUR_RGB('',${rgb})`))}),${item})`,
    );
  add(
    `MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(${[paint(solid, '1.,0.,0.'), paint(faces[0], '0.,0.,1.')]}),${context})`,
  );

  return `ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));
ENDSEC;
DATA;
${records.map((text, i) => `#${i + 1}=${text};`).join('\n')}
ENDSEC;
END-ISO-10303-21;
`;
}
