//! Every pass, in order. `--dump` takes the names that are given here.

use crate::byte::{
    self, carry, characters, dead, expand, flow, fold, loops, motion, repeats, rotations, sides,
    steps, tails,
};
use crate::calls::CallGraph;
use crate::emit::{self, Assembly};
use crate::error::{Error, Result};
use crate::inspect::Inspector;
use crate::machine::frame_stack::FrameStack;
use crate::machine::{
    Carrier, Code, Summary, Target, c_carriers, copies, frames, hoist, merge, peephole, sink, stack,
};
use crate::options::{Options, Plan};
use crate::program::{Program, Saves};
use crate::runtime::Runtime;
use crate::select::{self, Arrival};
use crate::symbol::{Sym, Symbols};
use crate::tempo::Tempo;
use crate::wide::passes::{self as wide_passes, Unit};
use crate::{llvm, lower, place, reentry, wide};
use std::collections::BTreeMap;

type Functions = BTreeMap<Sym, byte::Function>;
type Passes<Pass> = &'static [(&'static str, Pass)];
type WidePass = fn(&mut Unit);
type MachinePass = fn(&mut Code, &[Carrier], &Target);

/// Beyond this many bytes, the copies of functions that fast code gets do not make a program smaller.
const SMALL_PROGRAM: u32 = 8192;

/// The steps that turn one form of the program into the next.
const PARSE: &str = "parse";
const LOWER: &str = "lower";
const SELECT: &str = "select";
const FRAMES: &str = "frames";
const PUSHES: &str = "pushes";

const SIMPLIFY: (&str, WidePass) = ("simplify", wide_passes::simplify);
const POINTERS: (&str, WidePass) = ("pointers", wide_passes::follow_pointers);
const SPECIALISE: (&str, WidePass) = ("specialise", wide_passes::specialise);
const OFFSETS: (&str, WidePass) = ("pass-offsets", wide_passes::pass_offsets);
const INDEXES: (&str, WidePass) = ("indexes", wide_passes::use_indexes);
const FILLS: (&str, WidePass) = ("fills", wide_passes::make_fills);
const PROMOTE: (&str, WidePass) = ("promote", wide_passes::promote_fields);
const CONTENTS: (&str, WidePass) = ("contents", wide_passes::use_contents);

/// Before the locals that are left in recursive functions move to the frame stack.
const FIRST: Passes<WidePass> = &[("returns", wide_passes::return_values), PROMOTE];

/// Then, up to `LOWER`. Each `SPECIALISE` follows an address one call deeper.
#[rustfmt::skip]
const WIDE: Passes<WidePass> = &[
    ("speeds", wide_passes::assign_speeds),
    SIMPLIFY,
    FILLS,
    POINTERS, SIMPLIFY, SPECIALISE, SIMPLIFY,
    POINTERS, SIMPLIFY, SPECIALISE, SIMPLIFY,
    SPECIALISE, SIMPLIFY,
    OFFSETS, SIMPLIFY,
    ("inline", wide_passes::inline), SIMPLIFY,
    ("checksums", wide_passes::look_up_checksums), ("unroll", wide_passes::unroll), SIMPLIFY,
    POINTERS, SIMPLIFY,
    PROMOTE, SIMPLIFY,
    ("states", wide_passes::thread_states), SIMPLIFY,
    ("promote-lengths", wide_passes::promote_lengths), SIMPLIFY,
    ("late-stores", wide_passes::delay_stores),
    ("blank", wide_passes::clear_at_start_up),
    CONTENTS, SIMPLIFY, OFFSETS, SIMPLIFY,
    PROMOTE, SIMPLIFY, CONTENTS, SIMPLIFY,
    ("moves", wide_passes::shift_elements),
    ("records", wide_passes::split_records),
    ("planes", wide_passes::split_into_planes), FILLS,
    INDEXES, SIMPLIFY,
    ("short-slices", wide_passes::copy_for_short_slices), SIMPLIFY,
    INDEXES, SIMPLIFY,
    ("unread-stores", wide_passes::remove_unread_stores),
    ("narrow-stores", wide_passes::narrow_stores),
    ("statics", wide_passes::place_statics),
    ("parts", wide_passes::move_fields),
    ("drop-speeds", wide_passes::drop_speeds),
    ("checks", wide_passes::hoist_checks),
    ("counters", wide_passes::cheapen_counters),
    ("cancel", wide_passes::cancel_terms),
    ("conditions", wide_passes::branch_on_conditions),
    ("direct-copies", wide_passes::copy_directly),
    ("cells", wide_passes::use_cells),
];

#[derive(Clone, Copy)]
enum BytePass {
    Each(fn(&mut byte::Function)),
    Fold,
    /// Folds again where there are bytes to spare.
    Refold,
    /// Works across functions.
    Dead,
}

const FOLD: (&str, BytePass) = ("fold", BytePass::Fold);
const REFOLD: (&str, BytePass) = ("fold", BytePass::Refold);
const CIRCLES: (&str, BytePass) = ("circles", BytePass::Each(flow::drop_circles));
const DEAD: (&str, BytePass) = ("dead", BytePass::Dead);
const SINK: (&str, BytePass) = ("sink", BytePass::Each(motion::sink));
const MERGE: (&str, BytePass) = ("merge-sides", BytePass::Each(motion::merge_sides));
const LOOPS: (&str, BytePass) = ("loops", BytePass::Each(loops::run));
const HOIST: (&str, BytePass) = ("hoist", BytePass::Each(motion::hoist));
const FLOW: (&str, BytePass) = ("flow", BytePass::Each(flow::simplify));

/// After `LOWER`, on the whole program.
#[rustfmt::skip]
const BYTE: Passes<BytePass> = &[
    FOLD, DEAD, ("one-side", BytePass::Each(characters::change_on_one_side)), SINK, MERGE,
    FOLD, DEAD, SINK, MERGE,
    FOLD, DEAD, SINK, ("delay-steps", BytePass::Each(steps::delay_with_room)), SINK, LOOPS,
    FOLD, DEAD, HOIST,
    FOLD, DEAD, HOIST,
    CIRCLES, REFOLD, DEAD, ("repeat-joins", BytePass::Each(tails::run)),
    CIRCLES, REFOLD, DEAD,
    FLOW, SINK,
];

/// Before `SELECT`. From here on, each function is finished before its callers are begun.
const EXPAND: Passes<fn(&mut byte::Function)> = &[
    ("flow", flow::simplify),
    ("digits", characters::flip_digits),
    ("range-ends", characters::compare_with_ends),
    ("carry-tests", carry::carry_tests),
    ("page-checks", carry::check_pages_first),
    ("wrap-tests", carry::wrap_tests),
    ("skip-high-bytes", carry::skip_high_bytes),
    ("shift-tests", carry::shift_tests),
    ("rotations", rotations::run),
    ("sums-with-one", carry::sums_with_one),
    ("reload", motion::reload),
    ("switches", expand::switches),
    ("equalities", expand::equalities),
    ("repeated-tests", repeats::run),
    ("sink", motion::sink),
    ("sides", sides::run),
    ("chain-steps", steps::chain),
    ("delay-steps", steps::delay),
    ("swaps", expand::swaps),
];

const BEFORE_FRAMES: Passes<MachinePass> = &[
    ("peephole", peephole::run),
    ("copies", copies::run),
    ("peephole", peephole::run),
    ("hoist-loads", hoist::run),
    ("stores-out-of-loops", sink::out_of_loops),
    ("stores-past-branches", sink::past_branches),
];

const AFTER_FRAMES: Passes<MachinePass> = &[
    ("peephole", peephole::run),
    ("tails", |code, _, target| merge::tails(code, target)),
    ("peephole", peephole::run),
];

fn pass_names() -> Vec<&'static str> {
    fn of<Pass>(passes: Passes<Pass>) -> Vec<&'static str> {
        passes.iter().map(|pass| pass.0).collect()
    }
    let early = [
        vec![PARSE],
        of(FIRST),
        of(WIDE),
        vec![LOWER],
        of(BYTE),
        of(EXPAND),
    ];
    let late = [
        vec![SELECT],
        of(BEFORE_FRAMES),
        vec![FRAMES],
        of(AFTER_FRAMES),
        vec![PUSHES],
    ];
    [early.concat(), late.concat()].concat()
}

/// Compiles a whole program, given as the text of one LLVM module.
///
/// # Errors
///
/// Names the function that recurses, crosses overlays, or holds something unsupported.
pub fn compile(ir: &str, options: &Options) -> Result<Assembly> {
    if options.zero_page < 32 {
        return Err(Error::Overflow(
            "frames need at least 32 bytes of zero page".into(),
        ));
    }
    let inspector = Inspector::new(options, &pass_names())?;
    let mut module = llvm::parse(ir)?;
    for function in module.functions.values_mut() {
        wide::simplify::fold(function);
        wide::temporaries::run(function, &module.symbols);
    }
    inspector.wide(PARSE, &module)?;
    let attempt = |plan| {
        let small = plan != Plan::Speed;
        compile_by(
            plan,
            module.clone(),
            &Options {
                small,
                ..options.clone()
            },
            &inspector,
        )
    };
    if !options.small {
        return attempt(Plan::Speed);
    }
    let mut symbols = module.symbols.all();
    let arranged = symbols.any(|sym| module.symbols[sym].section.is_some());
    let marked = module.functions.values().any(|function| function.hot) || !options.fast.is_empty();
    if marked || options.tight {
        return attempt(Plan::Modest);
    }
    let first = attempt(if arranged { Plan::Modest } else { Plan::Size })?;
    let with_fast_loops = !arranged && first.bytes() <= SMALL_PROGRAM;
    let others = with_fast_loops.then_some(Plan::SizeWithFastLoops);
    let others = others.into_iter().chain([Plan::Speed]).map(attempt);
    // A plan that runs out of room is only not the smallest.
    let others = others.filter(|other| matches!(other, Ok(_) | Err(Error::Broken { .. })));
    let others = others.collect::<Result<Vec<_>>>()?;
    let smaller = |a, b| std::cmp::min_by_key(a, b, Assembly::bytes);
    Ok(others.into_iter().fold(first, smaller))
}

fn compile_by(
    plan: Plan,
    module: wide::Module,
    options: &Options,
    inspector: &Inspector,
) -> Result<Assembly> {
    let calls = CallGraph::new(&module)?;
    let mut unit = Unit::new(module, calls, options, plan);
    let run = |passes: Passes<WidePass>, unit: &mut Unit| {
        passes.iter().try_for_each(|(name, pass)| {
            pass(unit);
            unit.calls = CallGraph::new(&unit.module)?;
            inspector.wide(name, &unit.module)
        })
    };
    run(FIRST, &mut unit)?;
    let frame_stack = reentry::move_locals(&mut unit.module, &unit.calls, options.frame_stack)?;
    run(WIDE, &mut unit)?;
    let reentering = reentry::cut(&mut unit.module, &mut unit.calls);

    let (mut functions, runtime) = lower_all(&mut unit)?;
    let Unit {
        module,
        calls,
        zero_page,
        ..
    } = unit;
    inspector.all_bytes(LOWER, &functions, &module.symbols)?;
    for &(name, pass) in BYTE {
        run_byte_pass(pass, &mut functions, &calls, &module.symbols);
        inspector.all_bytes(name, &functions, &module.symbols)?;
    }

    if plan == Plan::SizeWithFastLoops {
        functions
            .values_mut()
            .for_each(|function| function.tempo = Tempo::Tiny);
    }

    let mut program = Program {
        target: Target {
            symbols: module.symbols,
            summaries: BTreeMap::new(),
            zero_page: zero_page - frame_stack.map_or(0, |_| FrameStack::ZERO_PAGE_BYTES),
        },
        code: BTreeMap::new(),
        saves: Saves::new(frame_stack, &reentering, &runtime, &calls, options.shallow),
        near_locals: BTreeMap::new(),
        far_locals: BTreeMap::new(),
        hidden_callees: BTreeMap::new(),
        ir_counts: module
            .functions
            .iter()
            .map(|(&sym, function)| (sym, function.ir_count))
            .collect(),
    };
    for &sym in &calls.bottom_up {
        if let Some(function) = functions.remove(&sym) {
            program.prepare_callees(sym, &function, &calls, &runtime)?;
            let open = calls.open.contains(&sym);
            let pushes = !options.shallow && !calls.cycles.iter().any(|cycle| cycle.contains(&sym));
            let (code, mut summary) =
                finish(sym, function, open, pushes, &program.target, inspector)?
                    .ok_or_else(|| program.crowded(sym))?;
            program.place_locals(sym, &module.functions[&sym].locals, &code, &mut summary);
            program.target.summaries.insert(sym, summary);
            program.code.insert(sym, code);
            program.close_cycle(sym, &calls);
        }
    }
    let (units, areas) = place::arrange(&mut program, options)?;
    let mut assembly = emit::write(&program, &units, &areas);
    assembly.rearranged = plan != Plan::Modest;
    for (segment, room) in &options.spill {
        assembly.spill(segment, *room);
    }
    Ok(assembly)
}

fn lower_all(unit: &mut Unit) -> Result<(Functions, Runtime)> {
    let lower = |symbols: &mut Symbols, tables| {
        let (mut functions, mut runtime) = (
            Functions::new(),
            Runtime {
                tables,
                ..Runtime::default()
            },
        );
        for (&sym, source) in &unit.module.functions {
            if unit.calls.bottom_up.contains(&sym) {
                let lowered = lower::lower(source, &unit.results, symbols, &mut runtime)
                    .map_err(|what| Error::unsupported(&symbols[sym].rust_name(), what))?;
                functions.insert(sym, lowered);
            }
        }
        Ok((functions, runtime))
    };
    let mut tables = unit.tables.clone();
    if tables.have_room() {
        // A trial run finds what each table would save in the whole program.
        let trial: Result<_> = lower(&mut unit.module.symbols.clone(), tables.clone());
        tables.grant(trial?.1.tables.wishes);
    }
    lower(&mut unit.module.symbols, tables)
}

fn run_byte_pass(pass: BytePass, functions: &mut Functions, calls: &CallGraph, symbols: &Symbols) {
    match pass {
        BytePass::Each(pass) => functions.values_mut().for_each(pass),
        BytePass::Dead => dead::run(functions, &calls.open),
        BytePass::Fold | BytePass::Refold => functions
            .values_mut()
            .filter(|function| matches!(pass, BytePass::Fold) || function.tempo.has_room())
            .for_each(|function| {
                flow::simplify(function);
                fold::run(function, symbols);
                flow::simplify(function);
            }),
    }
}

/// Turns one function into machine code. An `open` one keeps the C convention, and only one that `pushes` may keep bytes on the stack.
///
/// `None` if the arguments of a call leave no zero page for a pointer.
fn finish(
    sym: Sym,
    mut function: byte::Function,
    open: bool,
    pushes: bool,
    target: &Target,
    inspector: &Inspector,
) -> Result<Option<(Code, Summary)>> {
    let results = select::results(&mut function, open, target);
    for (name, pass) in EXPAND {
        pass(&mut function);
        inspector.bytes(name, sym, &function, &target.symbols)?;
    }
    let inspect = |name: &str, code: &Code| inspector.machine(name, sym, code, &results, target);
    let run = |passes: Passes<MachinePass>, code: &mut Code| {
        passes.iter().try_for_each(|(name, pass)| {
            pass(code, &results, target);
            inspect(name, code)
        })
    };
    for brief in [false, true] {
        let (mut code, arrivals) = select::run(function.clone(), &results, open, brief, target);
        inspect(SELECT, &code)?;
        run(BEFORE_FRAMES, &mut code)?;
        let Some(slots) = frames::assign(&mut code, &results, target) else {
            continue;
        };
        inspect(FRAMES, &code)?;
        run(AFTER_FRAMES, &mut code)?;
        if pushes {
            stack::run(&mut code, &results, target);
            inspect(PUSHES, &code)?;
        }
        let carrier = |arrival: &Arrival| match arrival {
            Arrival::Reg(reg) => Carrier::Reg(*reg),
            Arrival::Var(var) => slots
                .get(var)
                .map_or(Carrier::Unused, |&slot| Carrier::Slot(slot)),
        };
        let params = if open {
            c_carriers(arrivals.len())
        } else {
            arrivals.iter().map(carrier).collect()
        };
        let summary = Summary {
            flags_from: peephole::note_flags(&mut code, &results, target),
            ..frames::summarise(&code, params, results, target)
        };
        return Ok(Some((code, summary)));
    }
    Ok(None)
}
