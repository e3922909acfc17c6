function stringEnum<const Name extends string>(...names: Name[]): { readonly [Key in Name]: Key } {
  return Object.freeze(Object.fromEntries(names.map((name) => [name, name]))) as { [Key in Name]: Key };
}

export const ClickType = stringEnum('Left', 'Double', 'Right');
export type ClickType = keyof typeof ClickType;

export const VisionType = stringEnum('UiTree', 'Ocr', 'Omniparser', 'Gemini', 'Dom');
export type VisionType = keyof typeof VisionType;

export const TreeOutputFormat = stringEnum('CompactYaml', 'VerboseJson', 'ClusteredYaml');
export type TreeOutputFormat = keyof typeof TreeOutputFormat;

export const OverlayDisplayMode = stringEnum(
  'Rectangles',
  'Index',
  'Role',
  'IndexRole',
  'Name',
  'IndexName',
  'Full',
);
export type OverlayDisplayMode = keyof typeof OverlayDisplayMode;

export const TextPosition = stringEnum(
  'Top',
  'TopRight',
  'Right',
  'BottomRight',
  'Bottom',
  'BottomLeft',
  'Left',
  'TopLeft',
  'Inside',
);
export type TextPosition = keyof typeof TextPosition;

export const PropertyLoadingMode = stringEnum('Fast', 'Complete', 'Smart');
export type PropertyLoadingMode = keyof typeof PropertyLoadingMode;

export const ElementSource = stringEnum('Uia', 'Dom', 'Ocr', 'Omniparser', 'Gemini');
export type ElementSource = keyof typeof ElementSource;
