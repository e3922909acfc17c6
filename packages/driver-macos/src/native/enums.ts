// The members of Apple's enumerations that we use, under Apple's names less their prefixes.

export const AXError = { Success: 0, InvalidUIElement: -25202, CannotComplete: -25204, APIDisabled: -25211 };
export const AXValueType = { CGPoint: 1, CGSize: 2, CFRange: 4, AXError: 5 };
/** The Command key is meant unless its bit is set. */
export const AXMenuItemModifiers = { Shift: 1, Option: 2, Control: 4, NoCommand: 8 };
export const CFNumberType = { Float64: 6 };

export const CGEventField = {
  MouseEventClickState: 1,
  MouseEventButtonNumber: 3,
  KeyboardEventKeycode: 9,
  ScrollWheelEventDeltaAxis1: 11,
  ScrollWheelEventDeltaAxis2: 12,
};
export const CGEventFlags = {
  Shift: 0x20000,
  Control: 0x40000,
  Alternate: 0x80000,
  Command: 0x100000,
  NumericPad: 0x200000,
  SecondaryFn: 0x800000,
};
export const CGEventTapLocation = { HID: 0, Session: 1 };
export const CGEventTapOptions = { Default: 0 };
export const CGEventTapPlacement = { HeadInsert: 0 };
export const CGEventType = {
  LeftMouseDown: 1,
  LeftMouseUp: 2,
  RightMouseDown: 3,
  RightMouseUp: 4,
  MouseMoved: 5,
  LeftMouseDragged: 6,
  RightMouseDragged: 7,
  KeyDown: 10,
  ScrollWheel: 22,
  OtherMouseDown: 25,
  OtherMouseUp: 26,
  OtherMouseDragged: 27,
  TapDisabledByTimeout: -2,
  TapDisabledByUserInput: -1,
};
export const CGMouseButton = { Left: 0, Right: 1, Center: 2 };
export const CGScrollEventUnit = { Pixel: 0 };
export const CGWindowListOption = { OptionAll: 0, OptionOnScreenOnly: 1, ExcludeDesktopElements: 16 };

/** A regular application has a place in the Dock. */
export const NSApplicationActivationPolicy = { Regular: 0, Accessory: 1 };
export const NSBackingStoreType = { Buffered: 2 };
export const NSWindowAnimationBehavior = { None: 2 };
export const NSWindowCollectionBehavior = {
  CanJoinAllSpaces: 1,
  Stationary: 16,
  IgnoresCycle: 64,
  FullScreenAuxiliary: 256,
};
export const NSWindowStyleMask = { Borderless: 0 };
