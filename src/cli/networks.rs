//! `kosumi networks`: list, download and choose networks.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::networks::{self, Known, Name, Remote, Sha256};
use crate::process::{self, Exit};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show the networks that are built in, installed, on this machine or to download [default]
    List,
    /// Download a network and use it
    Get {
        /// A name from the list, or the address of any network's file
        #[arg(value_name = "NAME|URL", default_value = networks::DEFAULT)]
        wanted: String,
        /// The hash that the file at a URL must have
        #[arg(long, value_name = "HEX")]
        sha256: Option<Sha256>,
        /// What to call the file at a URL [default: as the file is called]
        #[arg(long, requires = "sha256")]
        name: Option<Name>,
    },
    /// Install a copy of a network's file and use it
    Add {
        /// A network of KataGo's or kosumi's
        file: PathBuf,
        /// What to call it [default: as the file is called]
        #[arg(long)]
        name: Option<Name>,
    },
    /// Choose the network for reviews, analysis, hints, problems and Max
    Use {
        /// A name from the list, or built-in
        name: Name,
    },
    /// Delete an installed network, or its unfinished download
    Remove {
        /// A name from the list
        name: Name,
    },
}

pub fn run(arguments: Arguments) -> Exit {
    let text = match arguments.command.unwrap_or(Command::List) {
        Command::List => networks::listing()?,
        Command::Get { wanted, sha256, name } => networks::get(&remote(wanted, sha256)?, name)?,
        Command::Add { file, name } => networks::add(&file, name)?,
        Command::Use { name } => networks::choose(name)?,
        Command::Remove { name } => networks::remove(&name)?,
    };
    let _ = process::print(&format!("{}\n", text.trim_end()))?;
    Ok(ExitCode::SUCCESS)
}

fn remote(wanted: String, sha256: Option<Sha256>) -> Result<Remote, String> {
    let is_address = wanted.starts_with("https://") || wanted.starts_with("http://");
    match (is_address, sha256) {
        (true, Some(sha256)) => Ok(Remote { address: wanted, bytes: None, sha256 }),
        (true, None) => Err("an address needs --sha256, to check the file by".to_owned()),
        (false, Some(_)) => {
            Err("--sha256 is for an address that starts with https:// or http://".to_owned())
        }
        (false, None) => {
            let known = wanted.parse().ok().and_then(|name| Known::named(&name));
            known.map(Known::remote).ok_or_else(|| {
                format!("there is no {wanted} to download; `kosumi networks` lists what there is")
            })
        }
    }
}
