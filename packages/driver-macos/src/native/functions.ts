import {
  bool,
  buffer,
  cString,
  double,
  float,
  hashCode,
  int32,
  long,
  none,
  nullable,
  point,
  range,
  rect,
  ref,
  uint8,
  uint16,
  uint32,
  ulong,
} from './c-types.ts';

// Each entry is the result and then the parameters, as the header named above it declares them.

export const CORE_FOUNDATION = {
  // CFBase.h
  CFRetain: [ref, ref],
  CFRelease: [none, ref],
  CFEqual: [uint8, ref, ref],
  CFHash: [hashCode, ref],
  CFGetTypeID: [ulong, ref],
  // CFString.h
  CFStringGetTypeID: [ulong],
  CFStringCreateWithCharacters: [nullable, nullable, buffer, long],
  CFStringGetLength: [long, ref],
  CFStringGetCharacters: [none, ref, range, buffer],
  // CFNumber.h
  CFNumberGetTypeID: [ulong],
  CFNumberCreate: [nullable, nullable, long, buffer],
  CFNumberGetValue: [uint8, ref, long, buffer],
  CFBooleanGetTypeID: [ulong],
  CFBooleanGetValue: [uint8, ref],
  // CFArray.h
  CFArrayGetTypeID: [ulong],
  CFArrayCreate: [nullable, nullable, buffer, long, ref],
  CFArrayGetCount: [long, ref],
  CFArrayGetValueAtIndex: [ref, ref, long],
  // CFDictionary.h
  CFDictionaryCreate: [nullable, nullable, buffer, buffer, long, ref, ref],
  CFDictionaryGetValue: [nullable, ref, ref],
  // CFData.h
  CFDataGetBytePtr: [ref, ref],
  // CFRunLoop.h
  CFRunLoopRunInMode: [int32, ref, double, uint8],
  CFRunLoopGetCurrent: [ref],
  CFRunLoopAddSource: [none, ref, ref, ref],
  // CFMachPort.h
  CFMachPortCreateRunLoopSource: [nullable, nullable, ref, long],
  CFMachPortInvalidate: [none, ref],
} as const;

export const APPLICATION_SERVICES = {
  // AXUIElement.h
  AXIsProcessTrusted: [uint8],
  AXIsProcessTrustedWithOptions: [uint8, ref],
  AXUIElementGetTypeID: [ulong],
  AXUIElementCreateApplication: [nullable, int32],
  AXUIElementCreateSystemWide: [nullable],
  AXUIElementSetMessagingTimeout: [int32, ref, float],
  AXUIElementCopyMultipleAttributeValues: [int32, ref, ref, uint32, buffer],
  AXUIElementCopyAttributeValues: [int32, ref, ref, long, long, buffer],
  AXUIElementGetAttributeValueCount: [int32, ref, ref, buffer],
  AXUIElementIsAttributeSettable: [int32, ref, ref, buffer],
  AXUIElementSetAttributeValue: [int32, ref, ref, ref],
  AXUIElementCopyActionNames: [int32, ref, buffer],
  AXUIElementPerformAction: [int32, ref, ref],
  AXUIElementCopyElementAtPosition: [int32, ref, float, float, buffer],
  // AXValue.h
  AXValueGetTypeID: [ulong],
  AXValueCreate: [nullable, uint32, buffer],
  AXValueGetType: [uint32, ref],
  AXValueGetValue: [uint8, ref, uint32, buffer],
} as const;

export const CORE_GRAPHICS = {
  // CGWindow.h
  CGWindowListCopyWindowInfo: [nullable, uint32, uint32],
  CGPreflightScreenCaptureAccess: [bool],
  CGRequestScreenCaptureAccess: [bool],
  // CGGeometry.h
  CGRectMakeWithDictionaryRepresentation: [bool, ref, buffer],
  // CGSession.h
  CGSessionCopyCurrentDictionary: [nullable],
  // CGDirectDisplay.h
  CGMainDisplayID: [uint32],
  CGGetOnlineDisplayList: [int32, uint32, buffer, buffer],
  CGDisplayBounds: [rect, uint32],
  CGDisplayCopyDisplayMode: [nullable, uint32],
  CGDisplayModeGetWidth: [ulong, ref],
  CGDisplayModeGetPixelWidth: [ulong, ref],
  CGDisplayModeRelease: [none, nullable],
  // CGDisplayConfiguration.h
  CGDisplayIsBuiltin: [uint32, uint32],
  CGDisplayMirrorsDisplay: [uint32, uint32],
  // CGColor.h
  CGColorCreateSRGB: [nullable, double, double, double, double],
  // CGEvent.h
  CGEventCreate: [nullable, nullable],
  CGEventCreateMouseEvent: [nullable, nullable, uint32, point, uint32],
  CGEventCreateKeyboardEvent: [nullable, nullable, uint16, bool],
  CGEventCreateScrollWheelEvent2: [nullable, nullable, uint32, uint32, int32, int32, int32],
  CGEventGetLocation: [point, ref],
  CGEventSetLocation: [none, ref, point],
  CGEventSetFlags: [none, ref, ulong],
  CGEventSetIntegerValueField: [none, ref, uint32, long],
  CGEventKeyboardSetUnicodeString: [none, ref, ulong, buffer],
  CGEventPost: [none, uint32, ref],
  CGEventGetFlags: [ulong, ref],
  CGEventGetIntegerValueField: [long, ref, uint32],
  CGEventKeyboardGetUnicodeString: [none, ref, ulong, buffer, buffer],
  CGEventTapCreate: [nullable, uint32, uint32, uint32, ulong, ref, nullable],
  CGEventTapEnable: [none, ref, bool],
} as const;

export const CARBON = {
  // TextInputSources.h
  TISCopyCurrentASCIICapableKeyboardLayoutInputSource: [nullable],
  TISGetInputSourceProperty: [nullable, ref, ref],
  // Events.h
  LMGetKbdType: [uint8],
  // UnicodeUtilities.h
  UCKeyTranslate: [int32, ref, uint16, uint16, uint32, uint32, uint32, buffer, ulong, buffer, buffer],
} as const;

export const OBJC_RUNTIME = {
  // objc/runtime.h
  objc_getClass: [nullable, cString],
  object_getClass: [ref, ref],
  sel_registerName: [ref, cString],
  class_getMethodImplementation: [ref, ref, ref],
  // The runtime support that Clang's "Automatic Reference Counting" specifies
  objc_autoreleasePoolPush: [nullable],
  objc_autoreleasePoolPop: [none, nullable],
} as const;

export const LIB_SYSTEM = {
  // libproc.h
  proc_pidpath: [int32, int32, buffer, uint32],
  // unistd.h
  getpgid: [int32, int32],
} as const;
