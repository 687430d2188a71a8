//! Notes each rule that fires, by watching what the 6502 reads.
//!
//! `run_rules` reads the first byte of each rule that it comes to, and then whatever ends the list. So if
//! it returns when the last of those that it read began a rule, that rule has finished.

use std::mem::offset_of;

use anyhow::Result;
use apple2_disk::Image;
use apple2_sim::Apple2;
use rogue_6502::World;
use rogue_6502::actor::{ActorId, Actors, Kind};
use rogue_6502::script::{Event, Op, key};
use rogue_6502::tables::{TABLES_SIZE, Tables};

use super::memory::Memory;
use super::profile::address_of;
use crate::code::{self, Rule};
use crate::glossary::Glossary;
use crate::save::{Look, built_in};

pub struct Trace {
    memory: Memory,
    run_rules: u16,
    fields: [u16; 3],
    is_traced: u16,
    glossary: Glossary,
    tables: Box<Tables>,
    call: Option<Call>,
    /// The machine is shown twice where one stretch of running ends and the next begins.
    last_cycle: u64,
    pub lines: Vec<String>,
}

/// One event being answered.
struct Call {
    stack_pointer: u8,
    owner: Kind,
    /// The turn, and who got the event.
    scene: String,
    rules: Vec<Rule>,
    current: Option<usize>,
}

impl Trace {
    pub(super) fn new(memory: Memory, glossary: Glossary) -> Result<Self> {
        Ok(Self {
            memory,
            run_rules: address_of("::run_rules")?,
            fields: World::RULE_OFFSETS.map(|offset| memory.field(offset)),
            is_traced: memory.field(World::IS_TRACED_OFFSET),
            glossary,
            tables: Box::new(Tables::EMPTY),
            call: None,
            last_cycle: u64::MAX,
            lines: Vec::new(),
        })
    }

    /// Has the engine take no short way past a rule.
    pub(super) fn announce(&self, apple: &mut Apple2) {
        if apple.is_waiting_for_key() {
            apple.poke(self.is_traced, &[1]);
        }
    }

    /// Call before every instruction.
    pub(super) fn observe(&mut self, apple: &Apple2) {
        if std::mem::replace(&mut self.last_cycle, apple.cycles()) == apple.cycles() {
            return;
        }
        let registers = apple.registers();
        if let Some(call) = self
            .call
            .take_if(|call| registers.stack_pointer > call.stack_pointer)
        {
            self.lines
                .extend(call.current.map(|rule| call.describe(rule, &self.glossary)));
        }
        if self.call.is_none() && registers.pc == self.run_rules {
            self.call = self.begin_call(apple);
        }
        let Some(call) = &mut self.call else {
            return;
        };
        let tables = self.memory.address(offset_of!(World, tables));
        let Some(at) = indexed_address(apple).and_then(|address| address.checked_sub(tables))
        else {
            return;
        };
        let at = usize::from(at);
        if let Some(index) = call.rules.iter().position(|rule| rule.bytes.start == at) {
            call.current = Some(index);
        } else if let Some(index) = call.current {
            let Rule {
                bytes, operations, ..
            } = &call.rules[index];
            // A rule that gets as far as its `next` has done all that it was written for.
            let is_next = operations
                .last()
                .is_some_and(|last| last.op == Op::Next && !last.negated);
            if is_next && at + 1 == bytes.end {
                self.lines.push(call.describe(index, &self.glossary));
                call.current = None;
            } else if at == bytes.end {
                call.current = None;
            }
        }
    }

    /// None if the rules are only being rehearsed, to see whether a cell is safe.
    fn begin_call(&mut self, apple: &Apple2) -> Option<Call> {
        let bytes = |offset, length| self.memory.bytes(apple, offset, length);
        let [owner, me, rehearsal] = self.fields.map(|address| apple.peek(address));
        if rehearsal != 0 {
            return None;
        }
        (self.tables.0).copy_from_slice(bytes(offset_of!(World, tables), TABLES_SIZE));
        let actors = bytes(offset_of!(World, level.actors), size_of::<Actors>());
        let cell = bytemuck::from_bytes::<Actors>(actors).cell(ActorId(me));
        let turn = u16::from_le_bytes(self.memory.hero(apple).turns);
        let name = self
            .glossary
            .kind(owner)
            .map_or_else(|| format!("kind {owner}"), Into::into);
        Some(Call {
            stack_pointer: apple.registers().stack_pointer,
            owner: Kind(owner),
            scene: format!("turn {turn}, {name} at {},{}", cell.x, cell.y),
            rules: code::rules(&self.tables, Kind(owner)),
            current: None,
        })
    }
}

impl Call {
    fn describe(&self, index: usize, glossary: &Glossary) -> String {
        let event = self.rules[index].event;
        // There is no level yet, and so no cell.
        let scene = match event {
            Event::Start => "before the first turn",
            _ => &self.scene,
        };
        // A kind whose own rules found no room has only the last of them, which it shares.
        // Only rules with the same key are sure to have kept their order.
        let key_of = |rule: &Rule| key(rule.state, rule.event);
        let wanted = key_of(&self.rules[index]);
        let later = self.rules[index + 1..].iter();
        let later = later.filter(|rule| key_of(rule) == wanted).count();
        let written = glossary.rules.get(&self.owner.0).into_iter().flatten();
        match written.filter(|(key, _)| *key == wanted).nth_back(later) {
            Some((_, location)) => format!("{location}: {scene}: {}", location.line_text()),
            None => format!("{scene}: its rule {}, on {}", index + 1, event.spec().word),
        }
    }
}

/// The names on `image`. Only for the default dungeon is it known where the rules are written.
pub fn glossary_of(image: &Image) -> Result<Glossary> {
    let look = Look::of(image)?;
    let default = built_in(image).filter(|default| *default.dungeon.tables == *look.tables());
    Ok(default.map_or(look.glossary, |default| default.dungeon.glossary))
}

/// What the next instruction reads, if it is one that adds X or Y to an address.
fn indexed_address(apple: &Apple2) -> Option<u16> {
    let registers = apple.registers();
    let byte = |offset| apple.peek(registers.pc.wrapping_add(offset));
    let absolute = || u16::from_le_bytes([byte(1), byte(2)]);
    let (base, index) = match byte(0) {
        // LDX and LDY, and then the modes of the instructions that use A.
        0xBE => (absolute(), registers.y),
        0xBC => (absolute(), registers.x),
        opcode if opcode & 0x1F == 0x19 => (absolute(), registers.y),
        opcode if opcode & 0x1F == 0x1D => (absolute(), registers.x),
        opcode if opcode & 0x1F == 0x11 => {
            let pointer = [byte(1), byte(1).wrapping_add(1)].map(|at| apple.peek(at.into()));
            (u16::from_le_bytes(pointer), registers.y)
        }
        _ => return None,
    };
    Some(base.wrapping_add(index.into()))
}
