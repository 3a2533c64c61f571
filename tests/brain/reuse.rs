//! Vars, bases and parts.

mod bases;
mod limits;
mod parts;
mod paths;
mod vars;

const PART: &str = "version = 2
part = true
initial = 'two'
fps = 1
vars = { word = 'part', out = 'one' }
state = [
{ name = 'one', transitions = { after = '1f', do = 'finish' } },
{ name = 'two', enter.log = '$word', transitions = { on = 'odd', to = '$out' } },
]";
