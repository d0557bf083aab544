// A transform for the AssemblyScript compiler. For each class whose comment says `@shared`, it writes where the compiler
// put the fields, so that TypeScript can fill them in by name and a layout is declared once.
import { mkdirSync, writeFileSync } from 'node:fs';
import { ElementKind } from 'assemblyscript';

const isShared = ({ declaration: { range } }) =>
  /@shared\s*\*\/\s*(@unmanaged\s*)?$/.test(range.source.text.slice(0, range.start));

function describe({ name, members, nextMemoryOffset }) {
  const fields = [...members.values()]
    .filter((member) => member.kind === ElementKind.PropertyPrototype && member.isField)
    .map(({ name, instance: { memoryOffset, type } }) => {
      const kind = type.isReference ? 'usize' : type.toString();
      return `${name}: [${memoryOffset}, '${kind}']`;
    });
  const bytes = Math.ceil(nextMemoryOffset / 16) * 16;
  return `export const ${name} = { bytes: ${bytes}, fields: { ${fields.join(', ')} } } as const;\n`;
}

export default class {
  afterCompile() {
    const classes = [...this.program.instancesByName.values()].filter(({ kind }) => kind === ElementKind.Class);
    mkdirSync('src/generated', { recursive: true });
    writeFileSync('src/generated/structs.ts', classes.filter(isShared).map(describe).join(''));
  }
}
