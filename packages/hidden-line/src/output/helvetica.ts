// The characters that every PDF viewer's Helvetica has beyond Latin-1, with their names in Adobe's glyph list.

const ACCENTED = 'ĀĂĄĆČĎĒĖĘĚĞĢĪĮĶĹĻĽŃŅŇŌŐŔŖŘŚŞŠŢŤŪŮŰŲŹŻŽȘȚ';

const ACCENTS: Record<string, string> = {
  '\u0301': 'acute',
  '\u0304': 'macron',
  '\u0306': 'breve',
  '\u0307': 'dotaccent',
  '\u0308': 'dieresis',
  '\u030a': 'ring',
  '\u030b': 'hungarumlaut',
  '\u030c': 'caron',
  '\u0326': 'commaaccent',
  '\u0327': 'commaaccent',
  '\u0328': 'ogonek',
};

/** Each character is followed by its name. The sign for a diameter borrows a letter's shape. */
const NAMED =
  'ŞScedilla şscedilla ĐDcroat đdcroat ıdotlessi ŁLslash łlslash ŒOE œoe –endash —emdash ‘quoteleft ’quoteright ' +
  '‚quotesinglbase “quotedblleft ”quotedblright „quotedblbase •bullet …ellipsis ‰perthousand €Euro ™trademark ' +
  '−minus ≤lessequal ≥greaterequal ≠notequal ⌀Oslash μmu';

const NAMES = new Map([
  ...[...`${ACCENTED}${ACCENTED.toLowerCase()}İŸ`].map((mark): [string, string] => {
    const [letter, accent] = mark.normalize('NFD');
    return [mark, letter + ACCENTS[accent]];
  }),
  ...NAMED.split(' ').map((entry): [string, string] => [entry[0], entry.slice(1)]),
]);

export const FIRST_CODE = 33;

/** In the order of their codes. */
export const EXTENDED = [...NAMES.keys()].join('');

export const EXTENDED_FONT =
  '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica ' +
  `/Encoding << /Differences [${FIRST_CODE} /${[...NAMES.values()].join(' /')}] >> >>`;
