/** Each COM interface's id, and for each method in use its vtable slot and its parameters after `this`. */
export const INTERFACES = {
  IUnknown: {
    id: '00000000-0000-0000-c000-000000000046',
    methods: { QueryInterface: [0, 'REFIID, void **'], AddRef: [1, ''], Release: [2, ''] },
  },
  IUIAutomation: {
    id: '30cbe57d-d9d0-452a-ab13-7ac5ac4825ee',
    methods: {
      ElementFromHandle: [6, 'UIA_HWND, IUIAutomationElement **'],
      get_RawViewWalker: [16, 'IUIAutomationTreeWalker **'],
      get_RawViewCondition: [17, 'IUIAutomationCondition **'],
      CreateCacheRequest: [20, 'IUIAutomationCacheRequest **'],
    },
  },
  IUIAutomation2: {
    id: '34723aff-0c9d-49d0-9896-7ab52df8cd8a',
    methods: {
      put_AutoSetFocus: [59, 'WINBOOL'],
      put_ConnectionTimeout: [61, 'DWORD'],
      put_TransactionTimeout: [63, 'DWORD'],
    },
  },
  IUIAutomationCacheRequest: {
    id: 'b32a92b5-bc25-4078-9c08-d7ee95c48e03',
    methods: {
      AddProperty: [3, 'PROPERTYID'],
      put_TreeScope: [7, 'TreeScope'],
      put_TreeFilter: [9, 'IUIAutomationCondition *'],
    },
  },
  IUIAutomationCondition: { id: '352ffba8-0973-437c-a61f-f64cafd81df9', methods: {} },
  IUIAutomationTreeWalker: {
    id: '4042c624-389c-4afc-a630-9df854a541fc',
    methods: {
      GetFirstChildElementBuildCache: [
        10,
        'IUIAutomationElement *, IUIAutomationCacheRequest *, IUIAutomationElement **',
      ],
      GetNextSiblingElementBuildCache: [
        12,
        'IUIAutomationElement *, IUIAutomationCacheRequest *, IUIAutomationElement **',
      ],
    },
  },
  IUIAutomationElement: {
    id: 'd22108aa-8ac5-49a5-837b-37bbb3d7591e',
    methods: {
      SetFocus: [3, ''],
      BuildUpdatedCache: [9, 'IUIAutomationCacheRequest *, IUIAutomationElement **'],
      GetCurrentPropertyValueEx: [11, 'PROPERTYID, WINBOOL, VARIANT *'],
      GetCachedPropertyValueEx: [13, 'PROPERTYID, WINBOOL, VARIANT *'],
      GetCurrentPatternAs: [14, 'PATTERNID, REFIID, void **'],
      GetCachedChildren: [19, 'IUIAutomationElementArray **'],
    },
  },
  IUIAutomationElementArray: {
    id: '14314595-b4bc-4055-95f2-58f2e42c9855',
    methods: { get_Length: [3, 'int *'], GetElement: [4, 'int, IUIAutomationElement **'] },
  },
  IUIAutomationInvokePattern: {
    id: 'fb377fbe-8ea6-46d5-9c73-6499642d3059',
    methods: { Invoke: [3, ''] },
  },
  IUIAutomationValuePattern: {
    id: 'a94cd8b1-0844-4cd6-9d2d-640537ab39e9',
    methods: { SetValue: [3, 'BSTR'] },
  },
  IUIAutomationRangeValuePattern: {
    id: '59213f4f-7346-49e5-b120-80555987a148',
    methods: { SetValue: [3, 'double'] },
  },
  IUIAutomationTogglePattern: {
    id: '94cf8058-9b8d-4ab9-8bfd-4cd0a33c8c70',
    methods: { Toggle: [3, ''] },
  },
  IUIAutomationSelectionPattern: {
    id: '5ed5202e-b2ac-47a6-b638-4b0bf140d78e',
    methods: { GetCurrentSelection: [3, 'IUIAutomationElementArray **'] },
  },
  IUIAutomationSelectionItemPattern: {
    id: 'a8efa66a-0fda-421a-9194-38021f3578ea',
    methods: { Select: [3, ''], AddToSelection: [4, ''], RemoveFromSelection: [5, ''] },
  },
  IUIAutomationExpandCollapsePattern: {
    id: '619be086-1f4e-4ee4-bafa-210128738730',
    methods: { Expand: [3, ''], Collapse: [4, ''] },
  },
  IUIAutomationScrollPattern: {
    id: '88f4d42a-e881-459d-a77c-73bbbb7e02dc',
    methods: { Scroll: [3, 'ScrollAmount, ScrollAmount'] },
  },
  IUIAutomationScrollItemPattern: {
    id: 'b488300f-d015-4f19-9c29-bb595e3645ef',
    methods: { ScrollIntoView: [3, ''] },
  },
  IUIAutomationGridPattern: {
    id: '414c3cdc-856b-4f5b-8538-3131c6302550',
    methods: { GetItem: [3, 'int, int, IUIAutomationElement **'] },
  },
  IUIAutomationTablePattern: {
    id: '620e691c-ea96-4710-a850-754b24ce2417',
    methods: { GetCurrentColumnHeaders: [4, 'IUIAutomationElementArray **'] },
  },
  IUIAutomationTextPattern: {
    id: '32eba289-3583-42c9-9c59-3b6d9a1e9b6a',
    methods: {
      GetSelection: [5, 'IUIAutomationTextRangeArray **'],
      get_DocumentRange: [7, 'IUIAutomationTextRange **'],
    },
  },
  IUIAutomationTextRangeArray: {
    id: 'ce4ae76a-e717-4c98-81ea-47371d028eb6',
    methods: { get_Length: [3, 'int *'], GetElement: [4, 'int, IUIAutomationTextRange **'] },
  },
  IUIAutomationTextRange: {
    id: 'a543cc6a-f4ae-494b-8239-c814481187a8',
    methods: {
      Clone: [3, 'IUIAutomationTextRange **'],
      GetText: [12, 'int, BSTR *'],
      MoveEndpointByUnit: [14, 'TextPatternRangeEndpoint, TextUnit, int, int *'],
      MoveEndpointByRange: [
        15,
        'TextPatternRangeEndpoint, IUIAutomationTextRange *, TextPatternRangeEndpoint',
      ],
      Select: [16, ''],
    },
  },
  IUIAutomationWindowPattern: {
    id: '0faef453-9208-43ef-bbb2-3b485177864f',
    methods: { Close: [3, ''], SetWindowVisualState: [5, 'WindowVisualState'] },
  },
  IUIAutomationLegacyIAccessiblePattern: {
    id: '828055ad-355b-4435-86d5-3b51c14a9b1b',
    methods: { Select: [3, 'LONG'], DoDefaultAction: [4, ''] },
  },
  IAccessible: {
    id: '618736e0-3c3d-11cf-810c-00aa00389b71',
    methods: {
      get_accChildCount: [8, 'LONG *'],
      get_accName: [10, 'VARIANT, BSTR *'],
      get_accValue: [11, 'VARIANT, BSTR *'],
      get_accDescription: [12, 'VARIANT, BSTR *'],
      get_accRole: [13, 'VARIANT, VARIANT *'],
      get_accState: [14, 'VARIANT, VARIANT *'],
      get_accKeyboardShortcut: [17, 'VARIANT, BSTR *'],
      get_accDefaultAction: [20, 'VARIANT, BSTR *'],
      accSelect: [21, 'LONG, VARIANT'],
      accLocation: [22, 'LONG *, LONG *, LONG *, LONG *, VARIANT'],
      accDoDefaultAction: [25, 'VARIANT'],
      put_accValue: [27, 'VARIANT, BSTR'],
    },
  },
} as const;

export const CLASSES = { CUIAutomation8: 'e22ad333-b25f-460c-83d0-0581107395c9' } as const;
