//! Writes the ca65 source, and measures the program.

use crate::machine::layout::Line;
use crate::machine::{Arg, Code, Inst, Loc};
use crate::place::{Area, Unit};
use crate::program::Program;
use crate::symbol::{Address, Byte, Kind, Sym, is_blank};
use std::collections::{BTreeMap, BTreeSet};

/// The stack that a routine in assembly is taken to need, beyond its return address.
const ASSEMBLY_STACK: u32 = 16;

/// A compiled program.
#[derive(Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// The source for ca65.
    pub text: String,
    /// Every function and static, with one entry for each overlay that has a copy.
    pub items: Vec<Item>,
    /// The most bytes that calls can have on the 6502 stack.
    pub stack: u32,
    /// The chain of calls that takes them.
    pub(crate) deepest: Vec<String>,
    /// The compiler chose where data lies, which may have cost padding.
    pub(crate) rearranged: bool,
}

impl Assembly {
    /// The bytes of code, constants and first values.
    pub(crate) fn bytes(&self) -> u32 {
        let items = self.items.iter();
        let stored =
            items.filter(|item| !item.segment.ends_with("BSS") && item.segment != "ZEROPAGE");
        stored.map(|item| item.bytes).sum()
    }
}

/// A function or static.
#[derive(Debug)]
#[non_exhaustive]
pub struct Item {
    /// Its name in Rust.
    pub name: String,
    /// Its name in the assembly.
    pub label: String,
    /// The linker segment that holds it.
    pub segment: String,
    /// Its size.
    pub bytes: u32,
    /// For code, the IR instructions that it came from; `None` for data.
    pub ir_instructions: Option<usize>,
    /// Whether it runs on into the next item.
    pub(crate) falls_through: bool,
}

struct Writer<'a> {
    program: &'a Program,
    /// Which symbols have a copy in which overlay.
    copies: BTreeMap<(Sym, Option<&'a str>), &'a Unit>,
    areas: &'a [Area],
    overlay: Option<&'a str>,
    lines: Vec<String>,
}

pub fn write(program: &Program, units: &[Unit], areas: &[Area]) -> Assembly {
    let copies = units
        .iter()
        .map(|unit| ((unit.sym, unit.overlay.as_deref()), unit))
        .collect();
    let mut writer = Writer {
        program,
        copies,
        areas,
        overlay: None,
        lines: Vec::new(),
    };
    let mut items = writer.prologue(units);
    // Zero page is declared before its first use.
    let (zero_page, rest): (Vec<_>, Vec<_>) =
        units.iter().partition(|unit| unit.segment == "ZEROPAGE");
    items.extend(
        zero_page
            .into_iter()
            .chain(rest)
            .map(|unit| writer.unit(unit)),
    );
    let mut depths = BTreeMap::new();
    let roots = units
        .iter()
        .filter(|unit| !unit.lines.is_empty() && program.target.symbols[unit.sym].exported);
    let (stack, path) = roots
        .map(|unit| writer.stack(unit.sym, unit.overlay.as_deref(), &mut depths))
        .max()
        .unwrap_or_default();
    let deepest_in = |cycle: &BTreeSet<Sym>| {
        let members = cycle.iter();
        members
            .map(|&sym| writer.stack(sym, None, &mut depths).0)
            .max()
    };
    let in_cycles = program.saves.cycles.iter().filter_map(deepest_in);
    let stack = stack + in_cycles.sum::<u32>() + program.saves.pushed_bytes();
    writer.lines.push(format!(
        "\n.export mos_stack_bytes: absolute = {}\n",
        stack + 2
    ));
    let deepest = path
        .iter()
        .rev()
        .map(|&sym| program.target.symbols[sym].rust_name())
        .collect();
    Assembly {
        text: writer.lines.join("\n"),
        items,
        stack: stack + 2,
        deepest,
        rearranged: false,
    }
}

/// A depth of stack, and the routines that reach it, innermost first.
type Depth = (u32, Vec<Sym>);

impl<'a> Writer<'a> {
    /// The copy of a symbol that code in `overlay` uses.
    fn copy(&self, sym: Sym, overlay: Option<&'a str>) -> Option<&'a Unit> {
        let named = self.program.target.symbols[sym].overlay();
        let mut all = self
            .copies
            .range((sym, None)..)
            .take_while(|(key, _)| key.0 == sym)
            .map(|(_, unit)| *unit);
        all.find(|unit| {
            unit.overlay.is_none() || named.is_some() || unit.overlay.as_deref() == overlay
        })
    }

    fn stack(
        &self,
        sym: Sym,
        overlay: Option<&'a str>,
        known: &mut BTreeMap<(Sym, Option<&'a str>), Depth>,
    ) -> Depth {
        let unit = self
            .copy(sym, overlay)
            .or_else(|| self.copies.values().copied().find(|unit| unit.sym == sym));
        let overlay = unit.and_then(|unit| unit.overlay.as_deref());
        if let Some(depth) = known.get(&(sym, overlay)) {
            return depth.clone();
        }
        let own = if unit.is_some() { 0 } else { ASSEMBLY_STACK };
        let hidden = self
            .program
            .hidden_callees
            .get(&sym)
            .into_iter()
            .flatten()
            .map(|&callee| (own, Some(callee)));
        let pushed = |callee| {
            unit.and_then(|unit| unit.pushed.get(&callee))
                .copied()
                .unwrap_or(0)
        };
        let calls = unit
            .into_iter()
            .flat_map(|unit| &unit.lines)
            .filter_map(|line| match line {
                Line::Inst(inst) => Some((2 + pushed(Some(inst.callee()?)), inst.callee())),
                Line::TailCall(callee) => Some((0, Some(*callee))),
                Line::Table { .. } | Line::Trap => Some((2 + pushed(None), None)),
                _ => None,
            });
        let mut deepest = (own + pushed(None), Vec::new());
        for (pushed, callee) in hidden
            .chain(calls)
            .chain([(0, unit.and_then(|unit| unit.falls_into))])
        {
            let (below, path) = callee
                .map(|callee| self.stack(callee, overlay, known))
                .unwrap_or_default();
            deepest = deepest.max((pushed + below, path));
        }
        deepest.1.push(sym);
        known.insert((sym, overlay), deepest.clone());
        deepest
    }

    fn label(&self, sym: Sym) -> String {
        let symbol = &self.program.target.symbols[sym];
        if symbol.exported || symbol.kind == Kind::External {
            return symbol.name.clone();
        }
        let name = symbol.rust_name();
        let last = name
            .split("::<")
            .next()
            .and_then(|path| path.rsplit("::").next())
            .unwrap_or_default();
        let short: String = last
            .chars()
            .filter(|c| c.is_ascii_alphanumeric() || *c == '_')
            .take(24)
            .collect();
        let mut areas = self
            .areas
            .iter()
            .filter(|area| area.overlay.as_deref() == self.overlay);
        let area = areas.find(|area| area.offsets.contains_key(&sym));
        let overlay = self
            .copy(sym, self.overlay)
            .map(|unit| &unit.overlay)
            .or(area.map(|area| &area.overlay))
            .and_then(Option::as_ref);
        format!(
            "_{short}_{}{}",
            sym.0,
            overlay.map_or(String::new(), |overlay| format!("_{overlay}"))
        )
    }

    /// Where a call goes, past any routine that would only jump on.
    fn entry(&self, callee: Sym) -> String {
        let code = self.program.code.get(&callee);
        self.label(code.and_then(Code::forwards_to).unwrap_or(callee))
    }

    fn address(&self, address: Address) -> String {
        match (address.sym, address.offset) {
            (None, offset) => format!("${offset:04X}"),
            (Some(sym), 0) => self.label(sym),
            (Some(sym), offset)
                if self.program.target.symbols[sym].size() > Some(offset.into()) =>
            {
                format!("{}+{offset}", self.label(sym))
            }
            (Some(sym), offset) => {
                format!(".loword({}{:+})", self.label(sym), offset.cast_signed())
            }
        }
    }

    fn byte(&self, byte: Byte) -> String {
        match byte {
            Byte::Lo(sym, offset) => format!("<({})", self.address(Address::of(sym).plus(offset))),
            Byte::Hi(sym, offset) => format!(">({})", self.address(Address::of(sym).plus(offset))),
            Byte::Imm(n) => n.to_string(),
            Byte::Undef => "0".into(),
            Byte::Val(_) => unreachable!("a value is never a constant"),
        }
    }

    fn loc(&self, loc: Loc) -> String {
        match loc {
            Loc::Slot(slot) => slot
                .checked_sub(self.program.target.zero_page)
                .map_or(format!("mos_args+{slot}"), |far| {
                    format!("mos_frames+{far}")
                }),
            Loc::Fixed(address) => self.address(address),
            Loc::Var(_) => unreachable!("every variable has a slot by now"),
        }
    }

    fn inst(&self, inst: Inst) -> String {
        let target = &self.program.target;
        // Sizes are forced, because branches were measured with them.
        let sized = |loc| match (target.is_short(inst), loc) {
            (true, Loc::Slot(_)) => self.loc(loc),
            (short, _) => format!("{}:{}", if short { 'z' } else { 'a' }, self.loc(loc)),
        };
        let operand = match inst.arg {
            Arg::None => inst
                .callee()
                .map_or(String::new(), |callee| self.entry(callee)),
            Arg::Imm(byte) => format!("#{}", self.byte(byte)),
            Arg::Mem(loc) => sized(loc),
            Arg::Indexed(loc, reg) => format!("{},{}", sized(loc), reg.letter()),
            Arg::Indirect(loc) => format!("({}),y", self.loc(loc)),
        };
        let skip = inst.guard.map_or(String::new(), |flag| {
            format!("{} *+{}\n\t", flag.inverse().branch(), target.size(inst))
        });
        format!("\t{skip}{} {operand}", inst.op.mnemonic())
            .trim_end()
            .to_owned()
    }

    fn line(&self, line: &Line, number: usize) -> String {
        match line {
            Line::Label(label) => format!("@{label}:"),
            Line::Inst(inst) => self.inst(*inst),
            Line::Branch(flag, label) | Line::Jump(label, Some(flag)) => {
                format!("\t{} @{label}", flag.branch())
            }
            Line::Jump(label, None) => format!("\tjmp @{label}"),
            Line::TailCall(callee) => format!("\tjmp {}", self.entry(*callee)),
            Line::Dispatch(Loc::Fixed(address)) => format!("\tjmp {}", self.address(*address)),
            Line::Dispatch(slot) => format!("\tjmp ({})", self.loc(*slot)),
            Line::Return => "\trts".into(),
            Line::Trap => "\tjsr mos_panic".into(),
            Line::Table {
                index,
                first,
                targets,
            } => {
                let (index, list) = (
                    index.letter(),
                    targets
                        .iter()
                        .map(|label| format!("@{label}-1"))
                        .collect::<Vec<_>>()
                        .join(", "),
                );
                let push = |half: &str| format!("\tlda a:@{half}{number}-{first},{index}\n\tpha\n");
                format!(
                    "{}{}\trts\n@high{number}:\t.hibytes {list}\n@low{number}:\t.lobytes {list}",
                    push("high"),
                    push("low")
                )
            }
        }
    }

    /// Declares imports and the frames.
    fn prologue(&mut self, units: &[Unit]) -> Vec<Item> {
        let Program {
            target,
            near_locals,
            ..
        } = self.program;
        let mut used: BTreeSet<_> = units
            .iter()
            .flat_map(|unit| target.symbols[unit.sym].pointees())
            .collect();
        for line in units.iter().flat_map(|unit| &unit.lines) {
            match line {
                Line::Inst(inst) => used.extend(inst.sym()),
                Line::TailCall(callee) => used.extend([*callee]),
                _ => {}
            }
        }
        self.lines.push(
            "; Written by mos-codegen.\n.setcpu \"6502\"\n.global mos_panic\n.exportzp mos_args"
                .into(),
        );
        self.lines.extend(
            used.iter()
                .filter(|&&sym| target.symbols[sym].kind == Kind::External)
                .map(|&sym| format!(".import {}", target.symbols[sym].name)),
        );
        let slots = target
            .summaries
            .values()
            .filter_map(|summary| summary.slots.iter().last())
            .max()
            .map_or(0, |last| last as u32 + 1)
            .max(8);
        let near = slots.min(target.zero_page.into());
        let mut items = vec![
            self.reserve("mos_args", "ZEROPAGE", near),
            self.reserve("mos_frames", "BSS", slots - near),
        ];
        for (&local, slot) in near_locals {
            self.lines
                .push(format!("{} = mos_args+{slot}", self.label(local)));
        }
        for area in self.areas.iter().filter(|area| !area.offsets.is_empty()) {
            self.overlay = area.overlay.as_deref();
            let base = self
                .overlay
                .map_or("mos_locals".into(), |name| format!("mos_locals_{name}"));
            let segment = self
                .overlay
                .map_or("BSS".into(), |name| format!("OVL_{name}_BSS"));
            items.push(Item {
                name: area.name.clone(),
                ..self.reserve(&base, &segment, area.size)
            });
            for (&local, offset) in &area.offsets {
                let place = match target.symbols[local].kind {
                    Kind::Local {
                        align: align @ 2.., ..
                    } => format!("({base}+{offset}+{align}-1)/{align}*{align}"),
                    _ => format!("{base}+{offset}"),
                };
                self.lines.push(format!("{} = {place}", self.label(local)));
            }
        }
        items
    }

    fn reserve(&mut self, label: &str, segment: &str, bytes: u32) -> Item {
        self.lines
            .push(format!("\n.segment \"{segment}\"\n{label}:\t.res {bytes}"));
        Item {
            name: label.into(),
            label: label.into(),
            segment: segment.into(),
            bytes,
            ir_instructions: None,
            falls_through: false,
        }
    }

    fn data(&mut self, label: &str, bytes: &[Byte], align: u32, segment: &str) {
        if align > 1 && segment == "BSS" {
            // Padding aligns it whatever the configuration says of the segment.
            let room = bytes.len() as u32 + align - 1;
            return self.lines.push(format!(
                "{label} := (*+{align}-1)/{align}*{align}\n\t.res {room}, 0"
            ));
        } else if align > 1 {
            self.lines.push(format!(".align {align}\n.assert * .mod {align} = 0, error, \"{label} needs a segment with align = {align}\""));
        }
        self.lines.push(format!("{label}:"));
        if is_blank(bytes) {
            return self.lines.push(format!("\t.res {}, 0", bytes.len()));
        }
        for row in bytes.chunks(16) {
            self.lines.push(format!(
                "\t.byte {}",
                row.iter()
                    .map(|&byte| self.byte(byte))
                    .collect::<Vec<_>>()
                    .join(",")
            ));
        }
    }

    fn unit(&mut self, unit: &'a Unit) -> Item {
        self.overlay = unit.overlay.as_deref();
        let Program {
            target, ir_counts, ..
        } = self.program;
        let (symbol, label) = (&target.symbols[unit.sym], self.label(unit.sym));
        let name = symbol.rust_name();
        self.lines
            .push(format!("\n; {name}\n.segment \"{}\"", unit.segment));
        if symbol.exported {
            self.lines.push(format!(".export {label}"));
        }
        let (bytes, ir_instructions) = if let Kind::Data { bytes, align, .. } = &symbol.kind {
            self.data(&label, bytes, *align, &unit.segment);
            (bytes.len() as u32, None)
        } else {
            self.lines.push(format!("{label}:"));
            for (number, line) in unit.lines.iter().enumerate() {
                self.lines.push(self.line(line, number));
            }
            (
                unit.lines.iter().map(|line| line.size(target)).sum(),
                Some(ir_counts.get(&unit.sym).copied().unwrap_or(0)),
            )
        };
        Item {
            name,
            label,
            segment: unit.segment.clone(),
            bytes,
            ir_instructions,
            falls_through: unit.falls_into.is_some(),
        }
    }
}
