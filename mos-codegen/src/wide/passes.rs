//! The passes over the wide IR, each in the form in which `pipeline` lists it.

use super::interval::Interval;
use super::{
    Module, arguments, blank, cancel, cells, checks, checksums, conditions, contents, equalities,
    fields, fills, indexes, induction, inline, late_stores, lockstep, moves, parts, planes,
    pointers, records, returns, short, simplify, speeds, statics, thread, turns, unroll,
};
use crate::calls::CallGraph;
use crate::options::{Options, Plan};
use crate::symbol::{SMALL_OBJECT, Sym};
use crate::tables::{self, Tables};
use crate::tempo::Tempo;
use std::collections::BTreeMap;

/// How much a program may grow by loops for short slices, in units of about three bytes.
const SHORT_SLICE_ROOM: usize = 600;

/// A program in the wide IR, and what the passes have found out about it.
pub struct Unit<'a> {
    pub module: Module,
    pub calls: CallGraph,
    pub options: &'a Options,
    pub plan: Plan,
    /// The interval of each function's result.
    pub results: BTreeMap<Sym, Interval>,
    /// The bytes of zero page that statics have left for frames.
    pub zero_page: u16,
    pub tables: Tables,
    /// Nothing has changed since constants were last spread.
    simplified: bool,
}

impl<'a> Unit<'a> {
    pub fn new(module: Module, calls: CallGraph, options: &'a Options, plan: Plan) -> Self {
        Self {
            module,
            calls,
            options,
            plan,
            results: BTreeMap::new(),
            zero_page: options.zero_page.into(),
            tables: Tables::default(),
            simplified: false,
        }
    }
}

pub fn return_values(unit: &mut Unit) {
    returns::run(&mut unit.module, &unit.calls);
}

pub fn assign_speeds(unit: &mut Unit) {
    speeds::assign(&mut unit.module, &unit.calls, &unit.options.fast, unit.plan);
    // An overlay would get a copy of each table, and has little room.
    let symbols = &unit.module.symbols;
    let has_overlays = symbols.all().any(|sym| symbols[sym].overlay().is_some());
    if unit.plan == Plan::Speed
        && entry(unit).is_some()
        && statics::leave_room(&unit.module)
        && !has_overlays
    {
        unit.tables = Tables::with_room(tables::ROOM);
    }
}

pub fn simplify(unit: &mut Unit) {
    if !std::mem::replace(&mut unit.simplified, true) {
        unit.results = simplify::run(
            &mut unit.module,
            &unit.calls,
            std::mem::take(&mut unit.results),
        );
    }
}

pub fn follow_pointers(unit: &mut Unit) {
    unit.simplified &= !pointers::run(&mut unit.module, &unit.calls, &unit.results);
}

pub fn specialise(unit: &mut Unit) {
    unit.simplified &= !inline::specialise(&mut unit.module, &unit.calls, unit.plan.is_sparing());
}

pub fn pass_offsets(unit: &mut Unit) {
    let always = !unit.plan.is_sparing();
    unit.simplified &=
        !arguments::pass_offsets(&mut unit.module, &unit.calls, &unit.results, always);
}

pub fn inline(unit: &mut Unit) {
    unit.simplified &= !inline::run(&mut unit.module, &unit.calls, unit.plan != Plan::Speed);
}

pub fn look_up_checksums(unit: &mut Unit) {
    let Module { symbols, functions } = &mut unit.module;
    for sym in &unit.calls.bottom_up {
        while let Some(function) = functions.get_mut(sym)
            && function.tempo.has_room()
            && checksums::run(function, &unit.results, &mut unit.tables, symbols)
        {
            unit.simplified = false;
        }
    }
}

pub fn unroll(unit: &mut Unit) {
    for sym in unit
        .calls
        .bottom_up
        .iter()
        .filter(|_| unit.plan == Plan::Speed)
    {
        while unit.module.functions.contains_key(sym)
            && inline::is_generous(&unit.module, &unit.calls, false)
            && unroll::run(unit.module.function(*sym))
        {
            unit.simplified = false;
        }
    }
}

pub fn promote_fields(unit: &mut Unit) {
    unit.simplified &= !fields::promote(&mut unit.module, &unit.calls, &unit.results);
}

pub fn shift_elements(unit: &mut Unit) {
    unit.simplified &= !moves::run(&mut unit.module, &unit.calls, &unit.results);
}

pub fn copy_directly(unit: &mut Unit) {
    let functions = unit.module.functions.values_mut();
    functions
        .filter(|function| function.tempo.has_room())
        .for_each(moves::copy_directly);
}

pub fn make_fills(unit: &mut Unit) {
    unit.module.functions.values_mut().for_each(fills::run);
}

pub fn copy_for_short_slices(unit: &mut Unit) {
    let mut room = SHORT_SLICE_ROOM;
    for sym in &unit.calls.bottom_up {
        if let Some(function) = unit.module.functions.get_mut(sym) {
            unit.simplified &= !short::run(function, &unit.results, &mut room);
        }
    }
}

pub fn use_indexes(unit: &mut Unit) {
    for function in unit.module.functions.values_mut() {
        unit.simplified &= !indexes::run(function, &unit.results);
    }
}

pub fn cancel_terms(unit: &mut Unit) {
    for function in unit.module.functions.values_mut() {
        cancel::run(function, &unit.results);
    }
}

pub fn use_cells(unit: &mut Unit) {
    cells::run(&mut unit.module, &unit.calls);
}

pub fn narrow_stores(unit: &mut Unit) {
    fields::narrow_stores(&mut unit.module, &unit.calls, &unit.results);
}

pub fn hoist_checks(unit: &mut Unit) {
    for function in unit.module.functions.values_mut() {
        checks::hoist(function, &unit.results);
    }
}

pub fn use_contents(unit: &mut Unit) {
    let one_entry = entry(unit).is_some();
    let Unit {
        module,
        calls,
        results,
        ..
    } = unit;
    contents::make_tables(module, calls, results);
    contents::reuse_loads(module, calls, results);
    unit.simplified &= !contents::bound_loads(module, calls, results, one_entry);
}

/// The function that runs first and once, if the compiler may choose where data lies.
fn entry(unit: &Unit) -> Option<Sym> {
    sole_entry(&unit.module, &unit.calls).filter(|_| unit.plan != Plan::Modest)
}

pub fn clear_at_start_up(unit: &mut Unit) {
    if let Some(main) = entry(unit) {
        blank::run(&mut unit.module, &unit.calls, main, SMALL_OBJECT);
    }
}

pub fn split_into_planes(unit: &mut Unit) {
    planes::run(&mut unit.module, &unit.calls, &unit.results);
    for function in unit.module.functions.values_mut() {
        turns::merge_counters(function);
        turns::bound_variables(function, &unit.results);
    }
}

pub fn place_statics(unit: &mut Unit) {
    let (main, module) = (entry(unit), &mut unit.module);
    if unit.plan != Plan::Modest && statics::leave_room(module) {
        statics::align_arrays(module);
    }
    if let Some(main) = main {
        let room = (unit.zero_page - 32) / 2;
        unit.zero_page -= statics::move_to_zero_page(module, main, SMALL_OBJECT, room);
    }
}

pub fn move_fields(unit: &mut Unit) {
    let room = (unit.zero_page - 32) / 2;
    unit.zero_page -= parts::move_fields(&mut unit.module, &unit.calls, &unit.results, room);
}

/// From here on, a program that is compiled for size spends no byte on speed.
pub fn drop_speeds(unit: &mut Unit) {
    if unit.plan == Plan::Size {
        unit.module
            .functions
            .values_mut()
            .for_each(|function| function.tempo = Tempo::Tiny);
    }
}

pub fn cheapen_counters(unit: &mut Unit) {
    for function in unit.module.functions.values_mut() {
        lockstep::run(function, &unit.results);
        induction::run(function, &unit.results);
    }
}

pub fn branch_on_conditions(unit: &mut Unit) {
    for function in unit.module.functions.values_mut() {
        equalities::drop_orders(function);
        conditions::remember_by_path(function);
        conditions::set_by_branching(function);
        conditions::count_by_branching(function);
    }
}

/// `main`, if start-up can run nothing before it and nothing calls it again.
fn sole_entry(module: &Module, calls: &CallGraph) -> Option<Sym> {
    let mut exported = module
        .functions
        .keys()
        .filter(|&&sym| module.symbols[sym].exported);
    let main = *exported.next()?;
    let called = calls
        .callees
        .values()
        .any(|callees| callees.contains(&main));
    (module.symbols[main].name == "main" && exported.next().is_none() && !called).then_some(main)
}

pub fn promote_lengths(unit: &mut Unit) {
    unit.simplified &= !fields::promote_on_trial(&mut unit.module, &unit.calls, &unit.results);
}

pub fn thread_states(unit: &mut Unit) {
    for function in unit.module.functions.values_mut() {
        if function.tempo.has_room() {
            unit.simplified &= !thread::through_headers(function, &unit.results);
        }
    }
}

pub fn split_records(unit: &mut Unit) {
    if unit.plan == Plan::Speed {
        records::run(&mut unit.module, &unit.calls, &unit.results);
    }
}

pub fn delay_stores(unit: &mut Unit) {
    if unit.plan == Plan::Speed {
        late_stores::run(&mut unit.module, &unit.calls, &unit.results);
    }
}

pub fn remove_unread_stores(unit: &mut Unit) {
    if unit.plan == Plan::Speed && entry(unit).is_some() {
        late_stores::remove_unread(&mut unit.module, &unit.calls, &unit.results);
    }
}
