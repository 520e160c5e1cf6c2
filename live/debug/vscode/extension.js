// Starts `skatemod dap` for launch configurations of the type "skatemod".
const vscode = require("vscode");

exports.activate = (context) => {
  const send = (request) => () => vscode.debug.activeDebugSession?.customRequest(request);
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("skatemod", {
      createDebugAdapterDescriptor(session) {
        const folder = session.workspaceFolder;
        const program = vscode.workspace.getConfiguration("skatemod", folder?.uri).get("path");
        return new vscode.DebugAdapterExecutable(program, ["dap"], { cwd: folder?.uri.fsPath });
      },
    }),
    vscode.commands.registerCommand("skatemod.nextTick", send("nextTick")),
    vscode.commands.registerCommand("skatemod.previousTick", send("previousTick")),
  );
};
