<?xml version="1.0" encoding="UTF-8"?>
<templates xml:space="preserve">
    <t t-name="ai_sam_base.Graph">
        <div class="o_sam_graph position-relative h-100 w-100" t-att-class="{o_sam_graph_connectable: props.onConnect}">
            <div t-ref="frame" class="o_sam_graph_frame position-absolute top-0 start-0 h-100 w-100" tabindex="0" dir="ltr"
                role="group" aria-label="Diagram" t-on-pointerdown="onPointerDown" t-on-wheel.prevent="onWheel"
                t-on-keydown="onKeydown" t-on-focusin="onFocusIn">
                <div t-ref="pan" class="o_sam_graph_pan">
                    <t t-set="joined" t-value="edges"/>
                    <div t-ref="world" class="o_sam_graph_world">
                        <div t-ref="sheet" class="o_sam_graph_sheet"/>
                        <svg class="o_sam_graph_edges" width="1" height="1">
                            <GraphEdge t-foreach="joined" t-as="item" t-key="item.edge.id" edge="item.edge" from="item.from" to="item.to"
                                selected="props.selection.includes(item.edge.id)" removable="!!props.onDelete" motion="motion"/>
                        </svg>
                        <GraphNode t-foreach="props.nodes" t-as="node" t-key="node.id" node="node"
                            selected="props.selection.includes(node.id)" motion="motion">
                            <t t-slot="node" node="node">
                                <div class="d-flex align-items-center justify-content-center h-100 p-2 border rounded bg-view" t-out="node.label"/>
                            </t>
                        </GraphNode>
                    </div>
                    <div t-ref="overlay" class="o_sam_graph_world pe-none">
                        <GraphOverlay edges="joined" selection="props.selection" motion="motion"/>
                    </div>
                </div>
            </div>
            <div class="o_sam_graph_zoom btn-group position-absolute bottom-0 start-0 m-2 shadow-sm">
                <button type="button" class="btn btn-secondary" title="Zoom in" aria-label="Zoom in" t-on-click="() => this.viewport.zoomBy(1.25)"><i class="fa fa-search-plus"/></button>
                <button type="button" class="btn btn-secondary" title="Zoom out" aria-label="Zoom out" t-on-click="() => this.viewport.zoomBy(0.8)"><i class="fa fa-search-minus"/></button>
                <button type="button" class="o_sam_graph_fit btn btn-secondary" title="Fit to view" aria-label="Fit to view" t-on-click="() => this.fit({ isWhole: true })"><i class="fa fa-arrows-alt"/></button>
            </div>
            <t t-slot="default"/>
        </div>
    </t>

    <t t-name="ai_sam_base.GraphNode">
        <div t-ref="root" class="o_sam_graph_node" t-att-data-node="props.node.id" t-att-style="style" tabindex="0" role="group"
            t-att-aria-label="props.node.label"
            t-att-class="{[props.node.className or '']: true, o_selected: props.selected, o_sam_graph_backdrop: props.node.backdrop}">
            <t t-slot="default"/>
            <div t-foreach="ports" t-as="port" t-key="port.id" t-attf-class="o_sam_graph_port o_side_{{port.side}}"
                t-att-data-port="port.id" t-attf-style="left:{{port.x}}px;top:{{port.y}}px">
                <span t-if="port.label" t-out="port.label"/>
            </div>
        </div>
    </t>

    <t t-name="ai_sam_base.GraphEdge">
        <t t-set="line" t-value="shape"/>
        <g class="o_sam_graph_edge" t-att-data-edge="props.edge.id" t-att-tabindex="props.removable ? 0 : undefined"
            t-att-class="{[props.edge.className or '']: true, o_selected: props.selected}" t-att-visibility="isInOverlay and 'hidden'">
            <path class="o_sam_graph_reach" t-att-d="line.path"/>
            <path class="o_sam_graph_line" t-att-d="line.path"/>
            <path class="o_sam_graph_arrow" t-att-d="line.arrow"/>
            <text t-if="props.edge.label" t-att-x="line.x" t-att-y="line.y - 6" t-out="props.edge.label"/>
            <g t-if="props.selected and props.removable" class="o_sam_graph_remove" t-attf-transform="translate({{line.x}} {{line.y}})">
                <title>Remove this connection</title>
                <circle r="11"/>
                <path d="M-4,-4 l8,8 m0,-8 l-8,8"/>
            </g>
        </g>
    </t>

    <t t-name="ai_sam_base.GraphOverlay">
        <t t-set="moving" t-value="lines"/>
        <svg t-if="moving.length or motion.draft" class="o_sam_graph_overlay" width="1" height="1">
            <rect class="o_sam_graph_extent"/>
            <g t-foreach="bundle(moving)" t-as="alike" t-key="alike.className" class="o_sam_graph_edge" t-att-class="alike.className">
                <path class="o_sam_graph_line" t-att-d="alike.path"/>
                <path class="o_sam_graph_arrow" t-att-d="alike.arrow"/>
                <text t-foreach="alike.labelled" t-as="line" t-key="line.edge.id" t-att-x="line.x" t-att-y="line.y - 6" t-out="line.edge.label"/>
            </g>
            <path class="o_sam_graph_draft" t-att-d="motion.draft"/>
        </svg>
    </t>
</templates>
