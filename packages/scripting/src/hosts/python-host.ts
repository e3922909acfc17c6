import { MARK_FD } from '@terminator-kit/process';
import { PYTHON_FILL } from '../data/python.ts';
import { BLOCKING_FD, EVENT_FD, MAX_SCRIPT_MEMORY_MB } from '../protocol.ts';

/** Runs one job. It is text here so that it travels in the bundle, and needs only Python's own library. */
export const PYTHON_HOST = String.raw`
import ast, base64, builtins, json, keyword, linecache, os, re, sys, threading, time, types, warnings

requests = open(${BLOCKING_FD}, 'w', encoding='utf-8', closefd=False)
replies = open(${BLOCKING_FD}, encoding='utf-8', closefd=False)
job = json.loads(open(${EVENT_FD}, encoding='utf-8').readline())['job']
calling = threading.Lock()


def watch_memory():
    import resource
    unit = 1 if sys.platform == 'darwin' else 1024
    # The peak is inherited from the process that started this one, so only growth counts.
    peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    limit = peak() + ${MAX_SCRIPT_MEMORY_MB} * 2**20
    while peak() <= limit:
        time.sleep(0.1)
    os.write(2, b'out of memory\n')
    os.kill(os.getpid(), 9)


def pass_on_mark():
    """subprocess closes other descriptors, and this one identifies a daemon that has cleared its environment."""
    import subprocess
    start = subprocess.Popen.__init__

    def start_marked(self, *args, **options):
        if len(args) < 8 and options.get('close_fds', True):
            options['pass_fds'] = (*options.get('pass_fds', ()), ${MARK_FD})
        start(self, *args, **options)
    subprocess.Popen.__init__ = start_marked


def camel(name):
    return re.sub(r'_([a-z])', lambda found: found.group(1).upper(), name)


class Record(dict):
    """Data from the desktop, readable as record['scaleFactor'] and as record.scale_factor."""

    def __missing__(self, key):
        if isinstance(key, str) and camel(key) in self:
            return self[camel(key)]
        raise KeyError(key)

    def __getattr__(self, name):
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class StepResult(list):
    """A step's result is a list, and is also read as if it were its first item."""

    def fields(self):
        return {'content': self[0].get('result'), **self[0]}

    def __getitem__(self, key):
        return self.fields()[key] if isinstance(key, str) else super().__getitem__(key)

    def get(self, key, default=None):
        return self.fields().get(key, default)


class Remote:
    def __init__(self, handle, kind):
        self._reference = {'$handle': handle, '$class': kind}

    def __repr__(self):
        return '<%s>' % self._reference['$class']

    def __getattr__(self, name):
        if name.startswith('_'):
            raise AttributeError(name)

        def method(*args, **named):
            options = {camel(key): value for key, value in named.items()}
            # Locators take their timeout by position.
            if list(options) == ['timeoutMs'] and name in ('first', 'all', 'validate', 'wait_for'):
                args, options = args + (options['timeoutMs'],), {}
            request = {'handle': self._reference['$handle'], 'method': camel(name),
                       'args': list(args) + ([options] if options else [])}
            with calling:
                send({'type': 'call', 'request': request})
                reply = json.loads(replies.readline(), object_hook=decode)
            if 'error' in reply:
                raise error_class(reply.error.name)(reply.error.message)
            return reply.get('value')

        return method


def encode(value):
    if isinstance(value, Remote):
        return value._reference
    if isinstance(value, (bytes, bytearray)):
        return {'$bytes': base64.b64encode(value).decode()}
    raise TypeError('a %s cannot be written as JSON' % type(value).__name__)


def decode(fields):
    if '$handle' in fields:
        return Remote(fields['$handle'], fields.get('$class'))
    return base64.b64decode(fields['$bytes']) if '$bytes' in fields else Record(fields)


def send(message):
    requests.write(json.dumps(message, default=encode, allow_nan=False) + '\n')
    requests.flush()


sdk = sys.modules['terminator'] = types.ModuleType('terminator')
sdk.Desktop = lambda *args, **named: Remote('desktop', 'Desktop')
sdk.DesktopError = type('DesktopError', (RuntimeError,), {})
sdk.TimeoutError = type('TimeoutError', (sdk.DesktopError, builtins.TimeoutError), {})


def error_class(name):
    if not name.endswith('Error'):
        raise AttributeError(name)
    return vars(sdk).setdefault(name, type(name, (sdk.DesktopError,), {}))


sdk.__getattr__ = error_class


class OptionalAwait(ast.NodeTransformer):
    """Desktop calls block, so a script may await any of them or none."""

    def visit_Await(self, node):
        self.generic_visit(node)
        node.value = ast.Call(ast.Name('__settle', ast.Load()), [node.value], [])
        return node


async def settle(value):
    return await value if hasattr(type(value), '__await__') else value

${PYTHON_FILL}

def compile_script(bare_names):
    filename, code = job['filename'], job['code']
    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
    body = OptionalAwait().visit(parse_with(job['values'], code, filename)).body
    # Python allows these imports only outside functions.
    stars = [node for node in body if isinstance(node, ast.ImportFrom)
             and (node.names[0].name == '*' or node.module == '__future__')]
    declared = {name for node in body for part in ast.walk(node) if isinstance(part, ast.Global)
                for name in part.names}
    names = [name for name in bare_names if name not in declared]
    waits = any(isinstance(part, (ast.Await, ast.AsyncFor, ast.AsyncWith))
                for node in body if not isinstance(node, ast.AsyncFunctionDef) for part in ast.walk(node))
    module = ast.parse('%sdef script(%s):\n    %s' % (
        'async ' * waits, ', '.join(names), 'global ' + ', '.join(declared) if declared else 'pass'))
    module.body[0].body += [node for node in body if node not in stars and not isinstance(node, ast.Global)]
    module.body[:0] = stars
    return compile(ast.fix_missing_locations(module), filename, 'exec'), names, waits


def run():
    os.chdir(job['directory'])
    sys.path.insert(0, job['moduleDirectory'])
    env, updates = job['env'], {}
    for name, items in env.items():
        if name.endswith('_result') and isinstance(items, list) and items and isinstance(items[0], dict):
            env[name] = StepResult(items)

    def set_env(changes):
        env.update(changes)
        updates.update(changes)

    values = {**job['variables'], **env}
    bare = {name: values[name] for name in job['names'] if name.isidentifier() and not keyword.iskeyword(name)}
    scope = {**bare, '__name__': '__main__', '__file__': job['filename'], '__settle': settle, 'env': env,
             'variables': job['variables'], 'desktop': sdk.Desktop(), 'log': print, 'set_env': set_env,
             'setEnv': set_env, 'sleep': lambda ms: time.sleep(ms / 1000)}
    scope.setdefault('json', json)
    program, names, waits = compile_script(bare)
    compiled = {}
    exec(program, scope, compiled)
    script = compiled.pop('script')
    scope.update(compiled)
    if waits or 'asyncio' in job['code']:
        import asyncio
        scope.setdefault('asyncio', asyncio)
    forgotten, show = [], warnings.showwarning
    warnings.showwarning = lambda text, *rest: forgotten.append(text) if 'never awaited' in str(text) else show(text, *rest)
    value = script(*[scope[name] for name in names])
    value = asyncio.run(value) if waits else value
    if forgotten:
        raise RuntimeError('%s, so it did not run' % forgotten[0])
    send({'type': 'end', 'value': value, 'updates': updates})


if os.name == 'posix':
    threading.Thread(target=watch_memory, daemon=True).start()
if 'subprocess' in job['code'] and os.path.exists('/proc/self/fd/${MARK_FD}'):
    pass_on_mark()
try:
    run()
except BaseException as error:
    import traceback
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == job['filename']]
    places = ['    at %s:%d: %s' % (frame.filename, frame.lineno, frame.line) for frame in reversed(frames)]
    send({'type': 'end', 'error': {'message': '%s: %s' % (type(error).__name__, error), 'stack': '\n'.join(places)}})
for stream in (sys.__stdout__, sys.__stderr__):
    stream.write(job['endMark'])
    stream.flush()
`;
