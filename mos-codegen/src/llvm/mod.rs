//! Reads the text of an LLVM module into the wide IR.

mod body;
mod floats;
mod instructions;
mod tokens;
mod types;

pub use types::value_bytes;

use crate::calls;
use crate::error::{Error, Result};
use crate::symbol::{Kind, Sym, Symbol, Symbols};
use crate::wide::Module;
use std::collections::{BTreeMap, BTreeSet};
use tokens::{Parsed, Tokens, unescape};
use types::Scope;

/// How `#[hot]`, of `mos-attributes`, shows in the IR.
const HOT_SECTION: &str = ".hot";

/// How the module of floating-point routines begins.
const HEADING: &str = "\n; ModuleID = 'mos_floats.";

/// A function or static that has not been parsed yet: its first line, and the lines of its body.
type Item<'a> = (Sym, Tokens<'a>, Vec<&'a str>);

/// A second module in `text` is the floating-point routines. Only those that are used are read.
pub fn parse(text: &str) -> Result<Module> {
    let (program, library) = text.split_at(text.find(HEADING).unwrap_or(text.len()));
    let mut module = Module {
        symbols: Symbols::default(),
        functions: BTreeMap::new(),
    };
    let (mut scope, items) = declare(program, &mut module.symbols)?;
    let (mut library_scope, mut unread) = declare(library, &mut module.symbols)?;
    let routines = unread
        .iter()
        .map(|item| (module.symbols[item.0].name.clone(), item.0));
    scope.float_routines = routines
        .filter(|(name, _)| name.starts_with("mos_f"))
        .collect();
    library_scope
        .float_routines
        .clone_from(&scope.float_routines);

    let mut used = BTreeSet::new();
    for item in items {
        used.extend(define(&scope, item, &mut module)?);
    }
    while let Some(i) = unread.iter().position(|item| used.contains(&item.0)) {
        let item = unread.remove(i);
        let sym = item.0;
        used.extend(define(&library_scope, item, &mut module)?);
        module.symbols[sym].exported = false;
    }
    Ok(module)
}

/// Gives each of a module's functions and statics a symbol.
fn declare<'a>(text: &'a str, symbols: &mut Symbols) -> Result<(Scope<'a>, Vec<Item<'a>>)> {
    let mut scope = Scope::default();
    let mut items = Vec::new();
    let mut aliases = Vec::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let tokens = Tokens::new(line);
        let first = tokens.peek();
        let definition = line.split_once(" = ").map_or("", |(_, text)| text);
        if line.starts_with("target datalayout") && !definition.contains("p:16:8") {
            return Err(Error::unsupported(
                "the module",
                "it was not built for `avr-none`",
            ));
        } else if line.starts_with("module asm") {
            return Err(Error::unsupported(
                "the module",
                "`global_asm!` is not supported; use a .s file",
            ));
        } else if first.starts_with('%') {
            scope.types.insert(
                first,
                line.split_once(" = type ").map_or("", |(_, text)| text),
            );
        } else if first.starts_with('!') {
            scope.notes.insert(first, definition);
        } else if first == "attributes" {
            scope.notes.insert(tokens.peek_at(1), definition);
        } else if let Some(&name) = tokens.rest().iter().find(|token| token.starts_with('@')) {
            if tokens.rest().contains(&"alias") {
                aliases.extend(
                    tokens
                        .rest()
                        .iter()
                        .rfind(|t| t.starts_with('@'))
                        .map(|&target| (name, target)),
                );
                continue;
            }
            let sym = symbols.add(
                &String::from_utf8_lossy(&unescape(&name[1..])),
                Kind::External,
            );
            scope.globals.insert(name, sym);
            let body: Vec<_> = if first == "define" {
                lines.by_ref().take_while(|&l| l != "}").collect()
            } else {
                Vec::new()
            };
            if first != "declare" && !name.starts_with("@llvm.") {
                items.push((sym, tokens, body));
            }
        }
    }
    for (name, target) in aliases {
        if let Some(&sym) = scope.globals.get(target) {
            scope.globals.insert(name, sym);
        }
    }
    Ok((scope, items))
}

/// Parses an item, and returns the symbols that it names.
fn define(scope: &Scope, (sym, mut tokens, lines): Item, module: &mut Module) -> Result<Vec<Sym>> {
    let Module { symbols, functions } = module;
    let symbol = &mut symbols[sym];
    symbol.section = tokens
        .after("section")
        .map(|name| name.trim_matches('"').to_owned());
    symbol.zero_page = symbol.section.as_deref() == Some(".zp");
    let private = tokens
        .rest()
        .iter()
        .any(|word| ["internal", "private"].contains(word));
    symbol.exported = !private && rustc_demangle::try_demangle(&symbol.name).is_err();
    let parsed = if tokens.eat("define") {
        symbol.kind = Kind::Function;
        let hot = symbol.section.take_if(|name| name == HOT_SECTION).is_some();
        body::parse(scope, symbols, tokens, &lines).map(|mut function| {
            // `#[hot]` forbids inlining only so that LLVM keeps the mark.
            (function.hot, function.never_inline) = (hot, function.never_inline && !hot);
            functions.insert(sym, function);
        })
    } else {
        parse_static(scope, symbol, tokens)
    };
    parsed.map_err(|what| Error::unsupported(&symbols[sym].rust_name(), what))?;
    let Some(function) = functions.get(&sym) else {
        return Ok(symbols[sym].pointees());
    };
    let callees = calls::calls(function).filter_map(|call| call.1);
    Ok(callees.chain(calls::addresses(function)).collect())
}

fn parse_static(scope: &Scope, symbol: &mut Symbol, mut tokens: Tokens) -> Parsed<()> {
    if tokens.rest().contains(&"external") {
        symbol.exported = false;
        return Ok(());
    }
    while !["global", "constant"].contains(&tokens.peek()) {
        tokens.take()?;
    }
    let constant = tokens.take()? == "constant";
    let ty = scope.ty(&mut tokens)?;
    let bytes = scope.constant_bytes(&mut tokens, &ty)?;
    let align = tokens
        .after("align")
        .and_then(|n| n.parse().ok())
        .unwrap_or(1);
    symbol.kind = Kind::Data {
        bytes,
        constant,
        align,
    };
    Ok(())
}
