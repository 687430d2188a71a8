//! Decides which segment each function and static goes in, and lays it out.
//!
//! What only overlays reach is copied into each of them, and costs no resident bytes.

use crate::error::{Error, Result};
use crate::machine::layout::{self, Line};
use crate::machine::{Code, Inst, Target, order, stack};
use crate::options::Options;
use crate::program::Program;
use crate::share::{self, Routine};
use crate::symbol::{Kind, Sym, Symbol, is_blank};
use std::collections::{BTreeMap, BTreeSet};

/// One copy of a function or static.
pub struct Unit {
    pub sym: Sym,
    pub overlay: Option<String>,
    pub segment: String,
    /// Empty for a static.
    pub lines: Vec<Line>,
    /// The most bytes that it has pushed when it calls each routine, and under `None` anywhere.
    pub pushed: BTreeMap<Option<Sym>, u32>,
    /// The routine that it falls into, which comes next.
    pub falls_into: Option<Sym>,
}

/// The memory for the locals of the resident code, or of one overlay.
pub struct Area {
    pub overlay: Option<String>,
    pub size: u32,
    pub offsets: BTreeMap<Sym, u32>,
    /// Names the functions that have the most in it, for reports.
    pub name: String,
}

fn segment(symbol: &Symbol, overlay: Option<&String>) -> Result<String> {
    let refuse = |what| Err(Error::unsupported(&symbol.rust_name(), what));
    Ok(match (overlay, symbol.section.as_deref(), &symbol.kind) {
        (Some(overlay), ..) => format!("OVL_{overlay}"),
        (_, Some(".zp"), Kind::Data { bytes, .. }) if is_blank(bytes) => "ZEROPAGE".into(),
        (_, Some(".zp"), _) => {
            return refuse("only statics that start as zeros can go in zero page".to_owned());
        }
        (_, Some(section), _) => match section.strip_prefix(".seg.") {
            Some(name) => name.into(),
            None => {
                return refuse(format!(
                    "the section `{section}` is none of `.zp`, `.seg.NAME` and `.overlay.NAME`"
                ));
            }
        },
        (_, _, Kind::Data { constant: true, .. }) => "RODATA".into(),
        (_, _, Kind::Data { bytes, .. }) => if is_blank(bytes) { "BSS" } else { "DATA" }.into(),
        _ => "CODE".into(),
    })
}

impl Program {
    fn references(&self, sym: Sym) -> Vec<Sym> {
        let all = self.code.get(&sym).map_or_else(
            || self.target.symbols[sym].pointees(),
            |code| {
                code.insts()
                    .filter_map(Inst::sym)
                    .chain(code.forwards_to())
                    .collect()
            },
        );
        all.into_iter()
            .filter(|&sym| {
                matches!(
                    self.target.symbols[sym].kind,
                    Kind::Function | Kind::Data { .. }
                )
            })
            .collect()
    }

    /// All that `roots` reach, going on only through what `follow` accepts.
    fn reach(&self, mut roots: Vec<Sym>, follow: impl Fn(Sym) -> bool) -> BTreeSet<Sym> {
        let mut found = BTreeSet::new();
        while let Some(sym) = roots.pop() {
            if follow(sym) && found.insert(sym) {
                roots.extend(self.references(sym));
            }
        }
        found
    }

    /// What each overlay holds; the resident items come first, under `None`.
    fn members(&self, options: &Options) -> Result<BTreeMap<Option<String>, BTreeSet<Sym>>> {
        let symbols = &self.target.symbols;
        let used = self.reach(
            symbols.all().filter(|&sym| symbols[sym].exported).collect(),
            |_| true,
        );
        let named = |sym: Sym| symbols[sym].overlay();
        let pinned = |&sym: &Sym| {
            symbols[sym].exported
                || symbols[sym].section.is_some()
                || matches!(
                    symbols[sym].kind,
                    Kind::Data {
                        constant: false,
                        ..
                    }
                )
        };
        let resident = self.reach(used.iter().copied().filter(pinned).collect(), |sym| {
            named(sym).is_none()
        });
        let mut members = BTreeMap::new();
        for overlay in used
            .iter()
            .filter_map(|&sym| named(sym))
            .collect::<BTreeSet<_>>()
        {
            let entries = used
                .iter()
                .copied()
                .filter(|&sym| named(sym).as_ref() == Some(&overlay))
                .collect();
            let own = self.reach(entries, |sym| {
                !resident.contains(&sym) && named(sym).is_none_or(|name| name == overlay)
            });
            for (caller, callee) in own.iter().flat_map(|&caller| {
                self.references(caller)
                    .into_iter()
                    .map(move |callee| (caller, callee))
            }) {
                let apart = |name: &String| {
                    options
                        .apart
                        .iter()
                        .any(|apart| apart.eq_ignore_ascii_case(name))
                };
                if let Some(to) =
                    named(callee).filter(|to| *to != overlay && !apart(to) && !apart(&overlay))
                {
                    return Err(Error::OverlayCall {
                        caller: symbols[caller].rust_name(),
                        from: overlay,
                        callee: symbols[callee].rust_name(),
                        to,
                    });
                }
            }
            members.insert(Some(overlay), own);
        }
        members.insert(None, resident);
        Ok(members)
    }

    /// Puts the locals of each member above those of all that it calls.
    fn area(&self, overlay: Option<String>, members: &BTreeSet<Sym>) -> Area {
        let mut area = Area {
            overlay,
            size: 0,
            offsets: BTreeMap::new(),
            name: self.name_locals(members),
        };
        let mut tops = BTreeMap::new();
        area.size = members
            .iter()
            .map(|&sym| self.stack_locals(sym, members, &mut tops, &mut area.offsets))
            .max()
            .unwrap_or(0);
        area
    }

    fn name_locals(&self, members: &BTreeSet<Sym>) -> String {
        let symbols = &self.target.symbols;
        let mut owners: Vec<_> = self
            .far_locals
            .iter()
            .filter(|(owner, _)| members.contains(owner))
            .collect();
        owners.sort_by_key(|(_, locals)| {
            std::cmp::Reverse(
                locals
                    .iter()
                    .filter_map(|&local| symbols[local].size())
                    .sum::<usize>(),
            )
        });
        let names: Vec<_> = owners
            .iter()
            .take(3)
            .map(|&(&owner, _)| symbols[owner].rust_name())
            .collect();
        let more = if owners.len() > names.len() {
            " and others"
        } else {
            ""
        };
        format!("the locals of {}{more}", names.join(", "))
    }

    fn stack_locals(
        &self,
        sym: Sym,
        members: &BTreeSet<Sym>,
        tops: &mut BTreeMap<Sym, u32>,
        offsets: &mut BTreeMap<Sym, u32>,
    ) -> u32 {
        if let Some(&top) = tops.get(&sym) {
            return top;
        }
        let direct = self
            .code
            .get(&sym)
            .into_iter()
            .flat_map(Code::insts)
            .filter_map(Inst::callee);
        let callees = direct.chain(self.hidden_callees.get(&sym).into_iter().flatten().copied());
        let mut top = callees
            .map(|callee| self.stack_locals(callee, members, tops, offsets))
            .max()
            .unwrap_or(0);
        for &local in self
            .far_locals
            .get(&sym)
            .filter(|_| members.contains(&sym))
            .into_iter()
            .flatten()
        {
            if let Kind::Local { size, align } = self.target.symbols[local].kind {
                offsets.insert(local, top);
                top += u32::from(size) + u32::from(align) - 1;
            }
        }
        tops.insert(sym, top);
        top
    }
}

pub fn arrange(program: &mut Program, options: &Options) -> Result<(Vec<Unit>, Vec<Area>)> {
    let all: Vec<_> = program.members(options)?.into_iter().collect();
    let (mut areas, mut routines) = (Vec::new(), Vec::new());
    for (part, (overlay, members)) in all.iter().enumerate() {
        let area = program.area(overlay.clone(), members);
        if area.size > u16::MAX.into() {
            return Err(Error::Overflow(format!(
                "{} overflow memory: they need {} bytes",
                area.name, area.size
            )));
        }
        areas.push(area);
        let functions = members.iter().filter(|sym| program.code.contains_key(sym));
        routines.extend(functions.map(|&sym| Routine::new(program, sym, part, options)));
    }
    share::run(&mut routines, &mut program.target);
    let mut units = Vec::new();
    for (part, (overlay, members)) in all.iter().enumerate() {
        let functions = routines.iter().filter(|routine| routine.part == part);
        let functions = functions.map(|routine| (routine.sym, Some(&routine.code)));
        let statics = members.iter().filter(|sym| !program.code.contains_key(sym));
        let mut own = Vec::new();
        for (sym, code) in functions.chain(statics.map(|&sym| (sym, None))) {
            let order = code.map(|code| order::blocks(code, &program.target));
            let lines = code.zip(order.as_ref());
            let unit = Unit {
                sym,
                overlay: overlay.clone(),
                segment: segment(&program.target.symbols[sym], overlay.as_ref())?,
                lines: lines.map_or(Vec::new(), |(code, order)| {
                    layout::lines(code, order, &program.target)
                }),
                pushed: code.map(stack::depths).unwrap_or_default(),
                falls_into: None,
            };
            own.push((unit, code.zip(order)));
        }
        units.extend(chain(own, &program.target));
    }
    Ok((units, areas))
}

/// A unit with its code, and the order of that code's blocks.
type Draft<'a> = (Unit, Option<(&'a Code, Vec<usize>)>);

/// Puts a routine that ends by jumping to another just before it, and drops the jump.
fn chain(mut drafts: Vec<Draft>, target: &Target) -> Vec<Unit> {
    let size = |lines: &[Line]| lines.iter().map(|line| line.size(target)).sum::<u32>();
    let mut endings = Vec::new();
    for (from, (unit, code)) in drafts.iter().enumerate() {
        let orders = code.iter().flat_map(|(code, order)| {
            let others = order::ending_in_calls(code, order).into_iter();
            others.map(|order| layout::lines(code, &order, target))
        });
        for mut lines in [unit.lines.clone()].into_iter().chain(orders) {
            if let Some(Line::TailCall(callee)) = lines.pop()
                && let Some(gain @ 1..) = size(&unit.lines).checked_sub(size(&lines))
                && let Some(to) = drafts
                    .iter()
                    .position(|(next, _)| next.sym == callee && next.segment == unit.segment)
            {
                endings.push((gain, from, to, lines));
            }
        }
    }
    endings.sort_by_key(|ending| std::cmp::Reverse(ending.0));
    let mut chains: Vec<_> = (0..drafts.len()).map(|i| vec![i]).collect();
    for (_, from, to, lines) in endings {
        let end = chains.iter().position(|chain| chain.last() == Some(&from));
        let start = chains.iter().position(|chain| chain.first() == Some(&to));
        if let Some((end, start)) = end.zip(start).filter(|(end, start)| end != start) {
            let rest = std::mem::take(&mut chains[start]);
            chains[end].extend(rest);
            (drafts[from].0.lines, drafts[from].0.falls_into) = (lines, Some(drafts[to].0.sym));
        }
    }
    let mut units: Vec<_> = drafts.into_iter().map(|draft| Some(draft.0)).collect();
    chains
        .concat()
        .into_iter()
        .filter_map(|i| units[i].take())
        .collect()
}
