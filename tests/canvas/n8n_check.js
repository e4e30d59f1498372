// Runs n8n's own checks. Reads {descriptions, workflows} and prints, for each workflow, its problems and ports.
const { NodeHelpers, Workflow, safeParseWorkflowStructure } = require("n8n-workflow");

const { descriptions, workflows } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));

function describe(type, version) {
    return descriptions[type]?.find((entry) => [entry.version].flat().includes(version));
}

const nodeTypes = {
    getByNameAndVersion: (type, version) => {
        const description = describe(type, version);
        return description && { description };
    },
};

function inspect(workflow, node, problems) {
    const description = describe(node.type, node.typeVersion);
    if (!description) {
        problems.push(`${node.name}: unknown type or version`);
        return { inputs: [], outputs: [] };
    }
    const issues = NodeHelpers.getNodeParametersIssues(description.properties, node, description);
    for (const [name, texts] of Object.entries(issues?.parameters || {})) {
        problems.push(`${node.name}: ${name}: ${texts.join(" ")}`);
    }
    const types = (ports) => NodeHelpers.getConnectionTypes(ports);
    return {
        inputs: types(NodeHelpers.getNodeInputs(workflow, node, description)),
        outputs: types(NodeHelpers.getNodeOutputs(workflow, node, description)),
    };
}

function checkLinks(connections, ports, problems) {
    const count = (types, type) => types.filter((other) => other === type).length;
    for (const [source, kinds] of Object.entries(connections)) {
        for (const [type, slots] of Object.entries(kinds)) {
            slots.forEach((slot, output) => {
                for (const { node, index } of slot || []) {
                    if (output >= count(ports[source].outputs, type) || index >= count(ports[node].inputs, type)) {
                        problems.push(`${source}: no ${type} port for the link to ${node}`);
                    }
                }
            });
        }
    }
}

function check(data) {
    const structure = safeParseWorkflowStructure(data);
    if (!structure.success) {
        return { problems: structure.issues.map(({ message }) => message), ports: {} };
    }
    const workflow = new Workflow({ ...data, active: false, nodeTypes });
    const problems = [];
    const ports = {};
    for (const node of Object.values(workflow.nodes)) {
        ports[node.name] = inspect(workflow, node, problems);
    }
    checkLinks(data.connections, ports, problems);
    return { problems, ports };
}

process.stdout.write(JSON.stringify(workflows.map(check)));
