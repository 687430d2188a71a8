//! Parses one function: its header, its blocks and their exits, and the values that it names.

use super::tokens::{Parsed, Tokens};
use super::types::{Scope, Type, attributes};
use crate::symbol::Symbols;
use crate::wide::{Block, Exit, Function, Inst, Op, Value};
use std::collections::{BTreeMap, HashMap};

pub(super) const FLAGS: [&str; 18] = [
    "nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds", "nusw", "volatile",
    "atomic", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "fast",
];

pub(super) struct Parser<'a> {
    pub scope: &'a Scope<'a>,
    pub symbols: &'a mut Symbols,
    pub function: Function,
    regs: HashMap<String, usize>,
    labels: HashMap<&'a str, usize>,
    /// The block being filled.
    pending: Vec<usize>,
    /// Constants that the linker cannot work out, which the function computes on entry.
    computed: Vec<usize>,
    /// The ways from one block to another that are seldom taken.
    rare_edges: Vec<(usize, usize)>,
}

/// An edge is rare if another out of its block has this many times its weight.
const RARE_RATIO: u64 = 100;

pub fn parse<'a>(
    scope: &'a Scope,
    symbols: &'a mut Symbols,
    header: Tokens,
    lines: &[&'a str],
) -> Parsed<Function> {
    let mut parser = Parser {
        scope,
        symbols,
        function: Function::default(),
        regs: HashMap::new(),
        labels: HashMap::new(),
        pending: Vec::new(),
        computed: Vec::new(),
        rare_edges: Vec::new(),
    };
    parser.header(header)?;
    let mut statements: Vec<String> = Vec::new();
    let mut blocks = 0;
    for line in lines {
        let tokens = Tokens::new(line);
        let in_switch = statements
            .last()
            .is_some_and(|s| s.starts_with("switch") && !s.contains(']'));
        if let Some(label) = tokens.peek().strip_suffix(':') {
            parser.labels.insert(label, blocks);
            blocks += 1;
        } else if let Some(switch) = statements.last_mut().filter(|_| in_switch) {
            switch.push_str(line);
        } else if !tokens.peek().is_empty() && !tokens.peek().starts_with("#dbg") {
            blocks = blocks.max(1);
            statements.push(line.trim().to_owned());
        }
    }
    parser.function.ir_count = statements.len();
    for statement in &statements {
        parser
            .statement(&mut Tokens::new(statement))
            .map_err(|what| format!("{what}: {statement}"))?;
    }
    if parser.function.blocks.len() != blocks.max(1) {
        return Err("a block has no end".into());
    }
    let mut function = parser.function;
    function.blocks[0].insts.splice(..0, parser.computed);
    for (from, to) in parser.rare_edges {
        // The way to a panic is known to be rarer still.
        if !matches!(function.blocks[to].exit, Exit::Unreachable) {
            let edge = function.split_edge(from, to);
            function.rare.insert(edge);
        }
    }
    Ok(function)
}

pub(super) fn signature(result: &Type, params: &[Type]) -> String {
    format!("{params:?}{result:?}")
}

impl Parser<'_> {
    fn header(&mut self, mut tokens: Tokens) -> Parsed<()> {
        attributes(&mut tokens)?;
        let result = self.scope.ty(&mut tokens)?;
        tokens.take()?;
        tokens.expect("(")?;
        let params = tokens.list(")", |t| {
            let ty = self.scope.ty(t)?;
            // rustc marks only the place of a result so.
            if self.function.insts.is_empty() && t.peek() == "dead_on_unwind" {
                let own = t
                    .rest()
                    .split(|word| word.starts_with('%'))
                    .next()
                    .unwrap_or_default();
                self.function.result_place = own.windows(3).find_map(|words| match words {
                    ["dereferenceable", "(", size] => size.parse().ok(),
                    _ => None,
                });
            }
            let range = attributes(t)?;
            let reg = self.reg(t.take()?);
            self.function.insts[reg] = Inst {
                range,
                ..Inst::new(Op::Param, Vec::new(), ty.bits())
            };
            Ok(ty)
        })?;
        let groups = tokens
            .rest()
            .iter()
            .filter_map(|word| self.scope.notes.get(word));
        let has = |attribute| groups.clone().any(|group| group.contains(attribute));
        (self.function.cold, self.function.never_inline) = (has(" cold "), has(" noinline "));
        self.function.params = params.len();
        self.function.result_bits = result.bits();
        self.function.signature = signature(&result, &params);
        Ok(())
    }

    fn reg(&mut self, name: &str) -> usize {
        let placeholder = || self.function.add(Inst::new(Op::Barrier, Vec::new(), 0));
        *self.regs.entry(name.to_owned()).or_insert_with(placeholder)
    }

    pub(super) fn push(&mut self, inst: Inst) -> Value {
        let reg = self.function.add(inst);
        self.pending.push(reg);
        Value::Reg(reg)
    }

    pub(super) fn value(&mut self, tokens: &mut Tokens, ty: &Type) -> Parsed<Value> {
        if tokens.peek().starts_with('%') {
            Ok(Value::Reg(self.reg(tokens.take()?)))
        } else if ["{", "[", "<"].contains(&tokens.peek()) || tokens.peek().starts_with("c\"") {
            let bytes = self.scope.constant_bytes(tokens, ty)?;
            Ok(Value::Reg(self.function.add(Inst::new(
                Op::Bytes(bytes),
                Vec::new(),
                ty.bits(),
            ))))
        } else {
            let start = tokens.position();
            self.scope.constant(tokens, ty).or_else(|what| {
                tokens.rewind(start);
                self.compute(tokens, ty).map_err(|_| what)
            })
        }
    }

    /// Turns a constant expression into instructions.
    fn compute(&mut self, tokens: &mut Tokens, ty: &Type) -> Parsed<Value> {
        let (opcode, before) = (tokens.take()?, self.pending.len());
        while FLAGS.contains(&tokens.peek()) {
            tokens.take()?;
        }
        tokens.expect("(")?;
        let op = match opcode {
            "add" => Some(Op::Add),
            "sub" => Some(Op::Sub),
            "xor" => Some(Op::Xor),
            _ => None,
        };
        let inst = match op {
            Some(op) => Inst::new(
                op,
                vec![self.typed(tokens)?.1, self.typed(tokens)?.1],
                ty.bits(),
            ),
            None => self.instruction(opcode, tokens)?.ok_or("it has no value")?,
        };
        tokens.expect(")")?;
        let value = self.push(inst);
        self.computed.extend(self.pending.drain(before..));
        Ok(value)
    }

    /// A type, a value and any comma after them.
    pub(super) fn typed(&mut self, tokens: &mut Tokens) -> Parsed<(Type, Value)> {
        let ty = self.scope.ty(tokens)?;
        attributes(tokens)?;
        let value = self.value(tokens, &ty)?;
        tokens.eat(",");
        Ok((ty, value))
    }

    pub(super) fn label(&self, tokens: &mut Tokens) -> Parsed<usize> {
        tokens.eat("label");
        let name = tokens.take()?.trim_start_matches('%');
        tokens.eat(",");
        match self.labels.get(name) {
            Some(&block) => Ok(block),
            None if name.parse::<u32>().is_ok() => Ok(0),
            None => Err(format!("no block is named `{name}`")),
        }
    }

    fn statement(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let mut name = None;
        if tokens.peek_at(1) == "=" {
            name = Some(self.reg(tokens.take()?));
            tokens.take()?;
        }
        let _ = tokens.eat("tail") || tokens.eat("musttail") || tokens.eat("notail");
        let opcode = tokens.take()?;
        if let Some(exit) = self.exit(opcode, tokens)? {
            self.note_rare_edges(&exit, tokens);
            self.function.blocks.push(Block {
                insts: std::mem::take(&mut self.pending),
                exit,
            });
        } else if let Some(inst) = self.instruction(opcode, tokens)? {
            match name {
                Some(reg) => {
                    self.function.insts[reg] = inst;
                    self.pending.push(reg);
                }
                None => drop(self.push(inst)),
            }
        }
        Ok(())
    }

    /// Reads the weights of an exit's targets. A switch has its default's first.
    fn note_rare_edges(&mut self, exit: &Exit, tokens: &Tokens) {
        let Some(note) = (tokens.after("!prof")).and_then(|name| self.scope.notes.get(name)) else {
            return;
        };
        let note = Tokens::new(note);
        let weights = note.rest().iter().filter_map(|word| word.parse().ok());
        let mut targets = exit.successors();
        if matches!(exit, Exit::Switch { .. }) {
            targets.rotate_right(1);
        }
        let mut totals: BTreeMap<usize, u64> = BTreeMap::new();
        for (weight, to) in weights.zip(targets) {
            *totals.entry(to).or_default() += u64::max(weight, 1);
        }
        let most = totals.values().copied().max().unwrap_or(0);
        totals.retain(|_, weight| *weight * RARE_RATIO < most);
        let from = self.function.blocks.len();
        (self.rare_edges).extend(totals.into_keys().map(|to| (from, to)));
    }

    fn exit(&mut self, opcode: &str, tokens: &mut Tokens) -> Parsed<Option<Exit>> {
        Ok(Some(match opcode {
            "unreachable" => Exit::Unreachable,
            "ret" if tokens.peek() == "void" => Exit::Return(None),
            "ret" => Exit::Return(Some(self.typed(tokens)?.1)),
            "br" if tokens.peek() == "label" => Exit::Jump(self.label(tokens)?),
            "br" => Exit::Branch(
                self.typed(tokens)?.1,
                self.label(tokens)?,
                self.label(tokens)?,
            ),
            "switch" => {
                let (ty, value) = self.typed(tokens)?;
                let default = self.label(tokens)?;
                tokens.expect("[")?;
                let cases = tokens.list("]", |t| match self.typed(t)?.1 {
                    Value::Int(n) => Ok((n, self.label(t)?)),
                    _ => Err("a case is not a number".into()),
                })?;
                Exit::Switch {
                    value,
                    bits: ty.bits(),
                    default,
                    cases,
                }
            }
            _ => return Ok(None),
        }))
    }
}
