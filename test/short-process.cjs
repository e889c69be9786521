// Loaded into the Node processes that tests start. They end before V8's optimising compiler has paid for
// itself, and its threads take a quarter of their CPU time from the tests that run beside them.
require('node:v8').setFlagsFromString('--no-opt');
