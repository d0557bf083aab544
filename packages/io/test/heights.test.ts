import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { readHeights } from '../src';

const fromText = (text) => readHeights(new TextEncoder().encode(text), 'hill.csv');
const plain = ({ columns, rows, heights }) => ({ columns, rows, heights: Array.from(heights) });

test.each(
  Object.entries({
    commas: '1,2.5,-3\n40,0.125,6e2\n',
    'commas and spaces': '1, 2.5, −3\n40 , .125 , +6E2',
    'aligned columns': '  1   2.5  -3\n 40 0.125 600\n',
    tabs: '1\t2.5\t-3\r40\t0.125\t600\r',
    'a BOM, CRLF, comments and empty rows': '\ufeff# hill, in m\r\n1,2.5,-3 # far\r\n\r\n,,\r\n40,0.125,600\r\n',
    'padded rows': '1,2.5,-3,,\n40,0.125,600,,\n',
    quotes: '"1","2.5","-3"\n"40","0.125","600"\n',
    'semicolons and decimal commas': '1;2,5;-3\n40;0,125;600\n',
    'tabs and decimal commas': '1\t2,5\t-3\n40\t0,125\t600\n',
    'quoted decimal commas': '1,"2,5",-3\n40,"0,125",600\n',
    "Excel's sep line": 'sep=|\r\n1|2.5|-3\r\n40|0.125|600\r\n',
    'a title and a note': 'Hill, north side; 2024\nSurveyed,2024-05-01\n\n1,2.5,-3\n40,0.125,600\nSource: own survey\n',
    'a title in a padded sheet': 'Hill;;;;\n;;;;\n;1;2,5;-3;\n;40;0,125;600;\n',
    'headings of columns': 'a,b,c\n1,2.5,-3\n40,0.125,600\n',
    "pandas' headings": ',0,1,2\n0,1,2.5,-3\n1,40,0.125,600\n',
    "pandas' headings of rows out of order": ',0,1,2\n7,1,2.5,-3\n7,40,0.125,600\n',
    "R's headings": '"","V1","V2","V3"\n"1",1,2.5,-3\n"2",40,0.125,600\n',
    'coordinates as headings': 'Hill\nz\\x\t0\t5\t20\n9.5\t1\t2.5\t-3\n7\t40\t0.125\t600\n',
    'named rows': 'north,1,2.5,-3\nsouth,40,0.125,600\n',
    'counted columns': '0,1,2\n1.0,2.5,-3.0\n40.0,0.125,600.0\n',
  }),
)('reads a table with %s', async (_, text) => {
  expect(plain(await fromText(text))).toEqual({ columns: 3, rows: 2, heights: [1, 2.5, -3, 40, 0.125, 600] });
});

test.each([
  ['1,2x,3\n4,5,6\n7,8,9', 'line 1, value 2: "2x" is not a number'],
  ['1x,5,3\n4,5,6\n7,8,9', 'line 1, value 1: "1x" is not a number'],
  [',1,2,9\n4,5,6,1\n7,8,9,1', 'line 1, value 1: the empty corner is ambiguous'],
  ['1;2\n1.234,5;4', '"1.234,5" is not a number. Do not group thousands'],
  ['x,y,z\n0,0,5\n1,0,6', 'line 1: this is a list of points'],
  ['NaN,NaN\nNaN,NaN', 'every height is a hole'],
  ['1,2\n#DIV/0!,4\n5,6', 'line 2, value 1: "#DIV/0!" is not a number'],
  ['1,2\n3,0x10', '"0x10" is not a number'],
  ['1,2\n\n3,4,5', 'line 3: it has 3 heights, but the first row has 2'],
  ['1;2\n1,234;4', 'line 2, value 1: the comma in "1,234" is ambiguous'],
  ['1.234;2,5\n3;4', 'the comma in "2,5" is ambiguous'],
  ['1,2,3', '3×1 heights: a grid needs at least 2 columns and 2 rows'],
  ['', '0×0 heights'],
])('refuses %j', async (text, problem) => {
  await expect(fromText(text)).rejects.toMatchObject({
    code: 'malformed-file',
    message: expect.stringContaining(problem),
  });
});

test.each([
  [',3,1\n5,NaN,\n#N/A,nan,2', 'NaN,3,1,5,NaN,NaN,NaN,NaN,2'],
  ['1\t\t3\n\t5\t6\n7\t8\t', '1,NaN,3,NaN,5,6,7,8,NaN'],
  ['0,1,2\n1,2,3\n2,3,4', '0,1,2,1,2,3,2,3,4'],
])('reads %j as three rows of heights and holes', async (text, heights) => {
  expect(plain(await fromText(text))).toEqual({ columns: 3, rows: 3, heights: heights.split(',').map(Number) });
});

test('reads UTF-16, and stops for a signal', async () => {
  const bytes = Buffer.from('\ufeff1\t2\r\n3\t4\r\n', 'utf16le');
  expect((await readHeights(bytes)).heights.join()).toBe('1,2,3,4');
  await expect(readHeights(bytes, 'a', { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
});

test('keeps all 16 bits of a height map, and refuses one that is cut short', async () => {
  const heights = [0, 1, 2, 300, 65534, 65535];
  const png = encode({ width: 3, height: 2, data: Uint16Array.from(heights), depth: 16, channels: 1 });
  expect(plain(await readHeights(png, 'HILL.PNG'))).toEqual({ columns: 3, rows: 2, heights });
  await expect(readHeights(png.subarray(0, 50), 'hill.png')).rejects.toThrow('hill.png is a damaged PNG');
});

test('takes the mean of the colours, and what is transparent as level ground', async () => {
  const data = Uint8Array.of(9, 9, 9, 255, 30, 60, 0, 255, 255, 255, 255, 0, 255, 255, 255, 255);
  const { heights } = await readHeights(encode({ width: 2, height: 2, data }), 'hill.png');
  expect(Array.from(heights)).toEqual([9, 30, 0, 255]);
});
