const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("rulelawyer");
  client = new LanguageClient(
    "rulelawyer",
    { command: settings.get("command"), args: ["lsp"] },
    {
      documentSelector: [
        { scheme: "file", language: "rules" },
        { scheme: "untitled", language: "rules" },
      ],
      initializationOptions: { checkSeconds: settings.get("checkSeconds") },
      synchronize: {
        fileEvents: workspace.createFileSystemWatcher("**/*.{rules,csv,tsv,xlsx,xls,ods}"),
      },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
