import { Component } from "@odoo/owl";
import { partRegistry } from "../parts/parts";
import { SteeringStatus } from "./steering_status";

export class ViewPart extends Component {
    static template = "ai_sam_base.ViewPart";
    static components = { SteeringStatus };
    static props = { part: Object };
}

partRegistry.add("view", ViewPart);
