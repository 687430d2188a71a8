//! A whole random program: types, statics, functions, and a `run` that calls them on many inputs.

use super::types::{GLOBAL, Generator, Int, Passing, Signature, Type};
use fastrand::Rng;

/// How many sets of inputs a program runs on.
const ROUNDS: usize = 12;

/// What all programs use. A batch shares one copy.
pub const SUPPORT: &str = "\
extern crate alloc;
use core::hint::black_box;
static mut HASH: u32 = 0;
static mut FUEL: u8 = 0;
fn tame_32(x: f32) -> f32 { if x.is_nan() { f32::NAN } else { x } }
fn tame_64(x: f64) -> f64 { if x.is_nan() { f64::NAN } else { x } }
#[inline(never)]
fn note(value: u32) { unsafe { HASH = (HASH.rotate_left(7) ^ value) + 0x9E37_79B9 } }
#[inline(never)]
fn note_byte(value: u8) { note(value as u32) }
#[inline(never)]
fn note_wide(mut value: u128) { while value != 0 { note(value as u32); value >>= 32 } }
";

/// With [`SUPPORT`], a module with `pub fn run() -> u32`. Its arithmetic wraps, as in a release build.
pub fn generate(seed: u64) -> String {
    if seed / (3 * super::BATCH) % 10 == 1 {
        return super::text::generate(seed);
    }
    let mut rng = Rng::with_seed(seed);
    let palette = (0..rng.u8(1..=3)).map(|_| Int::random(&mut rng)).collect();
    let mut generator = Generator {
        rng,
        large: seed.is_multiple_of(5),
        // Neighbours agree on these, so that few batches have to compile the libraries.
        uses_floats: seed / super::BATCH % 7 == 2,
        uses_heap: seed / super::BATCH % 7 == 4,
        recursive: None,
        palette,
        fields: Vec::new(),
        variants: Vec::new(),
        functions: Vec::new(),
        scope: Vec::new(),
        tables: Vec::new(),
        names: 0,
        walking: false,
        slow: false,
        loops: 0,
        result: None,
    };
    let mut text = generator.types() + &generator.statics();
    let functions = if generator.large {
        2 + generator.rng.u8(..2)
    } else {
        1
    };
    for _ in 0..functions {
        text += &generator.scoped(Generator::function);
    }
    text + &generator.entry()
}

fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

impl Generator {
    fn types(&mut self) -> String {
        let (mut note_fields, mut arms) = (String::new(), String::new());
        for i in 0..self.rng.u8(1..=4) {
            let field = match self.rng.u8(..6) {
                0 => self.array(),
                1 => Type::Bool,
                _ => Type::Int(self.int()),
            };
            note_fields += &self.observe(&format!("record.{i}"), field);
            self.fields.push(field);
        }
        let mut variants = Vec::new();
        for i in 0..self.rng.u8(2..=4) {
            let fields: Vec<_> = (0..self.rng.u8(..3)).map(|_| self.int()).collect();
            let names = &["a", "b"][..fields.len()];
            arms += &format!("Choice::V{i}({}) => {{ note_byte({i}); ", list(names));
            for (name, &int) in names.iter().zip(&fields) {
                arms += &self.observe(name, Type::Int(int));
            }
            arms += "} ";
            variants.push(format!("V{i}({})", list(&fields)));
            self.variants.push(fields);
        }
        format!(
            "#[derive(Clone, Copy)] struct Record({});\n\
            #[derive(Clone, Copy)] enum Choice {{ {} }}\n\
            fn note_record(record: &Record) {{ {note_fields}}}\n\
            fn note_choice(choice: Choice) {{ match choice {{ {arms}}} }}\n",
            list(&self.fields),
            list(variants)
        )
    }

    fn constants(&mut self, name: &str, int: Int, length: usize) -> String {
        let items = list((0..length).map(|_| self.constant(int)));
        format!("static {name}: [{int}; {length}] = [{items}];\n")
    }

    fn statics(&mut self) -> String {
        let (int, length) = (self.int(), self.rng.u16(2..20));
        self.declare("TABLE", Type::Array(int, length), false);
        let mut text = self.constants("TABLE", int, length.into());
        for _ in 0..self.pick(&[0, 0, 0, 0, 1, 1 + u8::from(self.large)]) {
            text += &format!("static mut {}", self.table(GLOBAL));
        }
        if self.one_in(3) {
            let (int, blank) = (self.int(), self.rng.bool());
            let ty = self.pick(&[Type::Int(int), Type::Int(int), Type::Record]);
            let (name, first) = (
                GLOBAL.to_owned() + &self.name(),
                self.plain_value(ty, blank),
            );
            self.declare(&name, ty, true);
            text += &format!("static mut {name}: {ty} = {first};\n");
        }
        text
    }

    fn function(&mut self) -> String {
        let (mut params, mut written) = (Vec::new(), Vec::new());
        for i in 0..self.rng.u8(1..=4) {
            let (ty, passing) = match self.rng.u8(..10) {
                _ if i == 0 => (Type::Int(self.int()), Passing::Value),
                0 => (Type::Slice(self.int()), Passing::Shared),
                1 => (Type::Slice(self.int()), Passing::Mutable),
                2 => (self.ty(), Passing::Shared),
                3 => (self.ty(), Passing::Mutable),
                4 => (Type::Record, Passing::Mutable),
                _ => (self.ty(), Passing::Value),
            };
            let name = self.name();
            let (path, declared) = match passing {
                Passing::Value => (name.clone(), format!("mut {name}: {ty}")),
                _ => (format!("(*{name})"), format!("{name}: {passing}{ty}")),
            };
            self.declare(&path, ty, passing != Passing::Shared);
            params.push((ty, passing));
            written.push(declared);
        }
        let (name, result) = (format!("f{}", self.functions.len()), self.ty());
        self.result = Some(result);
        let count = self.rng.u32(1..=2) + u32::from(self.large);
        let mut signature = Signature {
            name: name.clone(),
            params,
            result,
            slow: false,
        };
        let relay = self.plan_recursion(&signature);
        let mut body = self.statements(count, 2);
        if let Some(call) = self.recursion() {
            body += &format!("{call}\n{}", self.statements(1, 1));
        }
        if let Some(place) = self.find(|place| place.mutable) {
            body += &(self.observe(&place.path, place.ty) + "\n");
        }
        body += &self.expression(result, 2);
        (self.result, self.recursive) = (None, None);
        let inline = self.pick(&["#[inline(never)]\n", "#[inline(never)]\n", ""]);
        let text = format!(
            "{inline}unsafe fn {name}({}) -> {result} {{\n{body}\n}}\n",
            list(written)
        );
        signature.slow = std::mem::take(&mut self.slow);
        self.functions.push(signature);
        text + &relay
    }

    /// Lets some functions call themselves, directly or through the function that this returns.
    fn plan_recursion(&mut self, function: &Signature) -> String {
        self.recursive = self.one_in(5).then(|| function.clone());
        let is_mutual = self.one_in(3);
        let Some(relay) = self.recursive.as_mut().filter(|_| is_mutual) else {
            return String::new();
        };
        relay.name += "_relay";
        let params = function.params.iter().enumerate();
        let declared = list(
            params
                .clone()
                .map(|(i, (ty, by))| format!("p{i}: {by}{ty}")),
        );
        format!(
            "#[inline(never)] unsafe fn {}({declared}) -> {} {{ let fuel = FUEL; let result = {}({}); note_byte(fuel); result }}\n",
            relay.name,
            function.result,
            function.name,
            list(params.map(|(i, _)| format!("p{i}")))
        )
    }

    fn entry(&mut self) -> String {
        let (mut statics, mut before, mut body) = (String::new(), String::new(), String::new());
        // State that lasts from round to round, some of it larger than an index register reaches.
        let large = self.one_in(5).then(|| {
            let int = self.int();
            let bytes = self.pick(&[100, 255, 256, 257, 300, 520]);
            Type::Array(int, bytes / (int.bits / 8) as u16)
        });
        let record = self.one_in(3).then_some(Type::Record);
        let state: Vec<_> = large.into_iter().chain(record).collect();
        let mut after = String::new();
        for ty in state {
            let value = self.expression(ty, 0);
            before += &(self.binding(ty, &value) + "\n");
            let path = self.scope.last().expect("just declared").path.clone();
            after += &(self.observe(&path, ty) + "\n");
        }
        if self.one_in(8) {
            before += &format!("let mut {}", self.table(""));
        }
        for table in self.tables.clone() {
            after += &self.observe_table(&table);
        }
        // This one starts afresh in every round.
        let fresh = self.one_in(10).then(|| {
            body += &format!("let mut {}", self.table(""));
            self.tables[self.tables.len() - 1].clone()
        });
        for i in 0..3 {
            let int = self.palette[i % self.palette.len()];
            statics += &self.constants(&format!("INPUT_{i}"), int, ROUNDS);
            let hidden = format!("black_box(INPUT_{i}[round])");
            body += &(self.binding(Type::Int(int), &hidden) + "\n");
        }
        body += &self.visit().map_or(String::new(), |visit| visit + "\n");
        for function in self.functions.clone() {
            body += &self.statements(self.large.into(), 1);
            body += &format!("let result = {};\n", self.call(&function));
            body += &(self.observe("result", function.result) + "\n");
        }
        body += &fresh.map_or(String::new(), |table| self.observe_table(&table));
        format!(
            "{statics}pub fn run() -> u32 {{ unsafe {{\nHASH = 1;\n{before}for round in 0..{ROUNDS} {{\nFUEL = 4;\n{body}}}\n\
            {after}HASH\n}} }}\n"
        )
    }
}
