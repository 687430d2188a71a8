//! Fills in the columns and guises of the engine's [`Tables`], and compiles the rules.

use rogue_6502::script::shorthand::shorten;
use rogue_6502::script::{Format, NOT, key};
use rogue_6502::store::library::STYLE;
use rogue_6502::tables::{
    CURSOR_TILE, Column, DISGUISED, FORMAT, GUIDE, GUISE_SETS, GUISE_TILES, Tables,
};

use super::Numbers;
use super::behaviours::{Behaviours, Code};
use super::tiles::ENGINE_TILES;
use crate::pack::Usage;
use crate::pack::resolve::{KindDef, Resolver, Rule, Value};

/// Everything but the heap and the pairs.
pub fn write_columns(tables: &mut Tables, resolver: &Resolver, numbers: &Numbers) {
    tables.0[FORMAT] = resolver.outline.format.0;
    for (name, place) in ENGINE_TILES {
        let is_known = place == CURSOR_TILE || resolver.outline.format > Format::ONE;
        let tile = numbers.tiles.find(&[name.into()]).filter(|_| is_known);
        tables.0[place] = tile.unwrap_or(0);
    }
    let guide = resolver.places.surround.map(|surround| surround.void);
    tables.0[GUIDE] = guide.map_or(0, |guide| numbers.kind(guide).0);
    for (&id, kind) in &resolver.kinds.used {
        let (tile, flags) = match kind.guise_tile.map_or(kind.tile, Value::Tile) {
            Value::Tile(run) if numbers.tile_starts[run].is_none() => {
                (numbers.tiles.stand_in(), kind.flags - STYLE)
            }
            tile => (numbers.byte(tile), kind.flags),
        };
        for (column, byte) in [
            (Column::Flags, flags.bits()),
            (Column::Traits, kind.traits.bits()),
            (Column::Features, kind.features.bits()),
            (Column::Tile, tile),
            (Column::Health, kind.health),
            (Column::Power, kind.power),
            (Column::Worth, kind.worth),
        ] {
            tables.set(column, numbers.kind(id), byte);
        }
    }
}

pub fn write_guises(tables: &mut Tables, resolver: &mut Resolver, numbers: &Numbers) -> Usage {
    let kinds = resolver.kinds.used.iter();
    let disguised = Vec::from_iter(kinds.filter(|(_, kind)| kind.guise.is_some()));
    let limit = resolver.limits.guises;
    let first_picture = |kind: &KindDef| match kind.tile {
        Value::Tile(run) => resolver.tiles.runs[run].first(),
        _ => None,
    };
    // In format 1, two animations that start alike do not count as sharing a tile.
    let look_alike = |a: &KindDef, b: &KindDef| match resolver.outline.format {
        Format::ONE => numbers.byte(a.tile) == numbers.byte(b.tile),
        _ => first_picture(a) == first_picture(b),
    };
    for (index, &(&id, kind)) in disguised.iter().enumerate().take(limit) {
        let first = disguised
            .iter()
            .position(|(_, other)| look_alike(kind, other));
        tables.0[DISGUISED + index] = numbers.kind(id).0;
        tables.0[GUISE_TILES + index] = kind
            .guise_tile
            .map_or(0, |run| numbers.byte(Value::Tile(run)));
        tables.0[GUISE_SETS + index] = first.unwrap_or(index) as u8;
    }
    if let Some((_, kind)) = disguised.get(limit) {
        let problem = kind
            .span
            .error(format!("only {limit} kinds can be `unknown`"));
        (resolver.problems).push(problem.help("this is the first that does not fit"));
    }
    Usage::new("kinds with `unknown`", disguised.len(), limit)
}

pub fn behaviours(resolver: &Resolver, numbers: &Numbers) -> Behaviours {
    let codes = (resolver.kinds.used.values())
        .map(|kind| kind.rules.iter().map(|rule| code(rule, numbers)).collect());
    Behaviours::new(&codes.collect::<Vec<_>>(), resolver.outline.format)
}

fn code(rule: &Rule, numbers: &Numbers) -> Code {
    let mut code = vec![key(rule.state, rule.event)];
    for operation in &rule.operations {
        let operands = operation.operands.iter();
        let operands = Vec::from_iter(operands.map(|&operand| numbers.argument(operand)));
        let (op, bytes) = match shorten(operation.op, &operands) {
            Some((short, bytes)) => (short, Vec::from_iter(bytes)),
            None => (
                operation.op as u8,
                operands.iter().flat_map(|it| it.bytes()).collect(),
            ),
        };
        code.push(op ^ if operation.negated { NOT } else { 0 });
        code.extend(bytes);
    }
    code
}
